"""A file, zip member or standard input, unpacked and decoded as it is read."""

import bz2
import gzip
import hashlib
import io
import json
import lzma
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path, PurePath
from typing import IO, Any

from netpyramid._files import PathLike
from netpyramid._wording import listed
from netpyramid.errors import InputError, error_in

MAX_LINE = 2**24
MAX_DOCUMENT = 2**30
MAX_EXPANSION, ALWAYS_ALLOWED = 200, 2**26
BLOCK, HEAD, HEAD_LINES = 2**22, 2**16, 40

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_UNPACKERS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh9": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
# zipfile raises RuntimeError for a password or a compression method that it lacks.
_DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, RuntimeError)


class Source:
    """Something to read, any number of times: a path, `archive.zip/member`, or `-` for stdin.

    Text has `\\n` line ends and no byte-order mark. A byte that is not UTF-8 becomes U+FFFD.
    """

    def __init__(self, path: PathLike) -> None:
        self._path, self._member = _locate(Path(path))
        piped = str(path) == "-"
        self.name = "standard input" if piped else Path(path).name
        self._held: bytes | None = None
        self.is_workbook = False
        with self._explaining():
            if piped:
                self._held = sys.stdin.buffer.read()
            elif not self._path.is_file():
                self._held = self._path.read_bytes()
            self.size = self._path.stat().st_size if self._held is None else len(self._held)
            with self._raw() as raw:
                self._magic = raw.read(8)
                if self._magic.startswith(_ZIP):
                    self._look_inside(zipfile.ZipFile(raw))
        self.is_workbook |= self._magic.startswith(_OLD_EXCEL)

    @property
    def suffixes(self) -> list[str]:
        """The extensions of the file, or of the zip member, in lower case."""
        return PurePath((self._member or self.name).lower()).suffixes

    @cached_property
    def head(self) -> str:
        """The first whole lines: enough to tell the format and the layout."""
        with self._text() as stream:
            text = stream.read(HEAD) + stream.readline(MAX_LINE)
            if "\0" in text:
                raise self.error("This is not a text file. Unpack it, or export it as a table.")
            while text.count("\n") < HEAD_LINES and len(text) < MAX_LINE:
                if not (line := stream.readline(MAX_LINE)):
                    break
                text += line
        if not text.strip():
            raise self.error("The file is empty. Check that it was saved or downloaded whole.")
        return text

    def blocks(self, *, quoted: bool = False) -> Iterator[str]:
        """The text in runs of whole lines, which with `quoted` end outside quotation marks."""
        total = 0
        with self._text() as stream:
            while block := stream.read(BLOCK):
                rest = [stream.readline(MAX_LINE)]
                if len(rest[0]) == MAX_LINE:
                    raise self.error(f"A line is over the limit of {MAX_LINE:,} characters.")
                marks = rest[0].count('"') + (block.count('"') if '"' in block else 0)
                inside = quoted and marks % 2 == 1
                while inside and rest[-1] and len(rest) < 100:
                    rest.append(stream.readline(MAX_LINE))
                    inside = not rest[-1].count('"') % 2
                block += "".join(rest)
                total += len(block)
                self._limit_expansion(total)
                yield block

    def unpacked(self) -> bytes:
        """All the bytes, for formats that cannot be read in pieces."""
        parts, total = [], 0
        with self._unpacking() as stream:
            while part := stream.read(BLOCK):
                parts.append(part)
                total += len(part)
                self._limit_expansion(total)
                if total > MAX_DOCUMENT:
                    raise self.error("This format is read up to 1 GB. Save it as an edge list.")
        return b"".join(parts)

    def text(self) -> str:
        """All the text."""
        return _decoding(io.BytesIO(self.unpacked())).read()

    def content(self) -> bytes:
        """The bytes as they are stored."""
        with self._explaining(), self._raw() as raw:
            return raw.read()

    def sha256(self) -> str:
        """The checksum of the bytes as they are stored."""
        with self._explaining(), self._raw() as raw:
            return hashlib.file_digest(raw, "sha256").hexdigest()

    def error(self, problem: str, line: int | None = None) -> InputError:
        """An error that names this file and, if given, the line."""
        return error_in(self.name, problem, line)

    def _raw(self) -> io.BufferedReader | io.BytesIO:
        return self._path.open("rb") if self._held is None else io.BytesIO(self._held)

    @contextmanager
    def _text(self) -> Iterator[IO[str]]:
        with self._unpacking() as stream, _decoding(stream) as text:
            yield text

    @contextmanager
    def _unpacking(self) -> Iterator[IO[bytes]]:
        with self._explaining(), ExitStack() as stack:
            stream: Any = stack.enter_context(self._raw())
            if self._member:
                stream = stack.enter_context(zipfile.ZipFile(stream).open(self._member))
            for magic, unpack in _UNPACKERS.items():
                if _peek(stream).startswith(magic):
                    stream = stack.enter_context(unpack(stream))
            yield stream

    def _look_inside(self, archive: zipfile.ZipFile) -> None:
        names = archive.namelist()
        if "[Content_Types].xml" in names or "content.xml" in names:
            self.is_workbook = True
            self._limit_expansion(sum(member.file_size for member in archive.infolist()))
            return
        files = [name for name in names if not name.endswith("/") and not _is_extra(name)]
        if self._member in names:
            return
        # Databases put their release in each name, so any part that fits one file will do.
        fitting = [name for name in files if (self._member or "").lower() in name.lower()]
        if len(fitting) != 1:
            files = fitting or files
            raise self.error(
                f"The archive holds {listed(files) or 'no data'}. Name one file in it, "
                f"whole or in part, as in {self._path.name}/{next(iter(files), 'links.tsv')}."
            )
        if self._member:
            self.name = PurePath(fitting[0]).name
        self._member = fitting[0]

    def _limit_expansion(self, unpacked: int) -> None:
        if unpacked > max(ALWAYS_ALLOWED, MAX_EXPANSION * self.size):
            raise self.error(
                f"It unpacks to over {MAX_EXPANSION} times its size, which is the limit. "
                "If that is as it should be, unpack it first."
            )

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except _DAMAGE as error:
            if reason := getattr(error, "strerror", None):
                raise InputError(f"Cannot read {self._path}: {reason}. Check the path.") from error
            raise self.error(f"It cannot be unpacked ({error}). Download it again.") from error


def _locate(path: Path) -> tuple[Path, str | None]:
    for parent in path.parents:
        if parent.suffix.lower() == ".zip" and parent.is_file():
            return parent, path.relative_to(parent).as_posix()
    return path, None


def _is_extra(member: str) -> bool:
    return PurePath(member).name.lower().startswith((".", "readme", "license", "licence"))


def _decoding(stream: IO[bytes]) -> IO[str]:
    encoding = json.detect_encoding(_peek(stream))  # by byte-order mark, else UTF-8
    return io.TextIOWrapper(stream, encoding, errors="replace")


def _peek(stream: IO[bytes]) -> bytes:
    start = stream.read(8)
    stream.seek(0)
    return start
