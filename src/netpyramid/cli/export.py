"""`export` and `figure`."""

import typer

commands = typer.Typer()
