"""The command line of a benchmark that has parts."""

import argparse
from collections.abc import Callable


def run_parts(description: str | None, *parts: Callable[[], None]) -> None:
    """Run the parts that the command line names, or else all."""
    named = {part.__name__: part for part in parts}
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(named))
    chosen = parser.parse_args().parts or named
    if not named.keys() >= set(chosen):
        parser.error(f"choose from {', '.join(named)}")
    for name in chosen:
        named[name]()
