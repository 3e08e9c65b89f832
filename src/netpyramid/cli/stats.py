"""`stats`."""

import typer

commands = typer.Typer()
