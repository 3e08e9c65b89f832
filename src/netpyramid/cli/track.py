"""`track`."""

import typer

commands = typer.Typer()
