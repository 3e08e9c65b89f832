"""`stability`."""

import typer

commands = typer.Typer()
