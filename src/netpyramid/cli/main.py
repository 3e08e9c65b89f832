"""The `netpyramid` command: its subcommands, exit status and Ctrl-C."""

import gc
import os
import signal
import sys
import threading
from typing import Annotated

import typer

import netpyramid
from netpyramid._files import abandon_unfinished
from netpyramid.cli import build, enrich, export, predict, stability, stats, track
from netpyramid.cli.console import reporting, say
from netpyramid.errors import InputError

BAD_INPUT, INTERRUPTED = 2, 130

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
for module in (build, enrich, predict, track, stats, stability, export):
    app.add_typer(module.commands)


def _print_version(asked: bool) -> None:
    if asked:
        print(netpyramid.__version__)
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Turn a network into a pyramid of modules."""


def run(arguments: list[str]) -> int:
    """Run one command line and return its exit status."""
    try:
        with reporting():
            app(arguments, prog_name="netpyramid")
    except InputError as error:
        say(f"Error: {error}")
        return BAD_INPUT
    except SystemExit as stop:
        return int(stop.code or 0)
    return 0


def main() -> None:
    """Work on a second thread, so that Ctrl-C is seen at once even inside compiled code."""
    # Libraries load millions of lasting objects, which the collector would search over and over.
    gc.set_threshold(500_000)
    statuses: list[int] = []
    worker = threading.Thread(target=lambda: statuses.append(run(sys.argv[1:])), daemon=True)
    try:
        worker.start()
        while worker.is_alive():
            worker.join(0.1)
    except KeyboardInterrupt:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        abandon_unfinished()
        show_cursor = "\x1b[?25h\n" if sys.stderr.isatty() else ""
        os.write(sys.stderr.fileno(), f"{show_cursor}Interrupted.\n".encode())
        os._exit(INTERRUPTED)
    gc.freeze()
    sys.exit(statuses[0] if statuses else 1)
