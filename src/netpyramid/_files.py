"""Write, then rename: a failure or Ctrl-C never leaves half a result."""

import os
import shutil
import tempfile
import threading
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from netpyramid.errors import InputError

PathLike = str | os.PathLike[str]

ARCHIVE = "pyramid.zip"
"""The saved pyramid in a result folder."""

_unfinished: set[Path] = set()
_renaming = threading.Lock()


@contextmanager
def staged_folder(folder: Path, *, outdated: Collection[str] = ()) -> Iterator[Path]:
    """Yield a scratch folder whose files move into `folder` together if the block succeeds.

    Files named in `outdated` that the block did not write again are then removed.
    """
    try:
        folder.mkdir(parents=True, exist_ok=True)
        scratch = Path(tempfile.mkdtemp(prefix=".netpyramid-", dir=folder))
        _unfinished.add(scratch)
        try:
            yield scratch
            _publish(scratch, folder, outdated)
        finally:
            shutil.rmtree(scratch, ignore_errors=True)
            _unfinished.discard(scratch)
    except OSError as error:
        raise InputError(
            f"Cannot write to {folder}: {error.strerror or error}. "
            "Choose a folder that you can write to."
        ) from error


@contextmanager
def staged_file(path: PathLike) -> Iterator[Path]:
    """Yield a scratch path of the same name, which replaces `path` if the block succeeds."""
    target = Path(path)
    if target.is_dir():
        raise InputError(f"{target} is a folder. Give the name of a file to write.")
    with staged_folder(target.parent) as scratch:
        yield scratch / target.name


def require_spared(output: Path | None, inputs: Iterable[Path | None]) -> None:
    """Refuse to write over a file that the same command reads, under whatever name."""
    if output and output.exists() and any(p and p.exists() and output.samefile(p) for p in inputs):
        raise InputError(f"The result would replace {output}. Choose another name with -o.")


def abandon_unfinished() -> None:
    """For a process about to exit: let renames in flight finish, and delete scratch files."""
    _renaming.acquire()
    for scratch in list(_unfinished):
        shutil.rmtree(scratch, ignore_errors=True)


def _publish(scratch: Path, folder: Path, outdated: Collection[str]) -> None:
    written = [path.name for path in scratch.iterdir()]
    for name in written:
        if (folder / name).is_dir():
            raise InputError(f"{folder / name} is a folder. Move it, or write somewhere else.")
    with _renaming:
        for name in written:
            (scratch / name).replace(folder / name)
        for name in set(outdated).difference(written):
            if (folder / name).is_file():
                (folder / name).unlink()
