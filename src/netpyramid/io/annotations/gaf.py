"""GAF 2.x, the Gene Ontology's annotation files, and the choice of evidence."""

from collections.abc import Iterable
from typing import NamedTuple

import polars as pl

from netpyramid._run import log
from netpyramid.errors import InputError
from netpyramid.io.layout import PADDING

FROM_INTERACTIONS = frozenset({"IPI", "IGI", "HGI"})
_EXPERIMENTAL = frozenset("EXP IDA IPI IMP IGI IEP HTP HDA HMP HGI HEP".split())  # noqa: SIM905
_CODES = _EXPERIMENTAL | set("IBA IBD IKR IRD ISS ISO ISA ISM IGC RCA TAS NAS IC IEA".split())  # noqa: SIM905
_COLUMNS = {"gene": 2, "symbol": 3, "qualifier": 4, "term": 5, "code": 7, "synonyms": 11}
_FEWEST_COLUMNS = 9


class Evidence(NamedTuple):
    """The evidence codes listed, or all except those."""

    codes: frozenset[str]
    only: bool

    def __str__(self) -> str:
        codes = ", ".join(sorted(self.codes))
        chosen = f"evidence codes {codes}" if self.only else f"all evidence codes except {codes}"
        return f"{chosen}, without NOT annotations"


PRESETS = {
    "independent": Evidence(FROM_INTERACTIONS | {"ND"}, only=False),
    "curated": Evidence(FROM_INTERACTIONS | {"ND", "IEA"}, only=False),
    "experimental": Evidence(_EXPERIMENTAL - FROM_INTERACTIONS, only=True),
    "all": Evidence(frozenset({"ND"}), only=False),
}


def choose_evidence(choice: str | Iterable[str]) -> Evidence:
    """A preset by name, or codes as a list or joined by commas."""
    if isinstance(choice, str) and choice.lower() in PRESETS:
        return PRESETS[choice.lower()]
    words = choice.replace(",", " ").split() if isinstance(choice, str) else choice
    codes = frozenset(word.upper() for word in words)
    if not codes or codes - _CODES:
        raise InputError(
            f"Cannot use the evidence {choice!r}. Choose one of {', '.join(PRESETS)}, "
            f"or list codes from {', '.join(sorted(_CODES))}."
        )
    return Evidence(codes, only=True)


def is_gaf(lines: pl.Series) -> bool:
    """By the version line, which may be missing, or else by an evidence code and an aspect."""
    row = r"^(?:[^\t]*\t){6}[A-Z]{2,3}\t[^\t]*\t[PFC](?:\t|$)"
    return lines.head(1000).str.contains(rf"^!\s*gaf-version|{row}").any()


def gaf_rows(blocks: Iterable[pl.Series], file: str, evidence: Evidence) -> pl.DataFrame:
    """The rows of a catalogue, from runs of lines. One that does not count still names its gene."""
    names, claims, first = [], [], 1
    for lines in blocks:
        cells = _cells(lines, first, file)
        first += len(lines)
        # Synonyms repeat on each of a gene's rows, and are kept only once.
        names.append(cells.select("gene", "symbol", "synonyms").unique())
        negated = pl.col("qualifier").str.contains(r"(?i)(?:^|\|)\s*NOT\s*(?:\||$)")
        claims.append(cells.filter(~negated, pl.col("term") != "").select("gene", "term", "code"))
    rows = pl.concat(claims).with_columns(
        allowed=pl.col("code").is_in(evidence.codes) == evidence.only
    )
    _report_circular(rows.filter(pl.col("code").is_in(FROM_INTERACTIONS)), file)
    genes = pl.concat(names).with_columns(
        pl.col("symbol").replace("", None), pl.col("synonyms").str.split("|")
    )
    return pl.concat([genes, rows.filter("allowed").select("gene", "term")], how="diagonal")


def _cells(lines: pl.Series, first: int, file: str) -> pl.DataFrame:
    line, cells = pl.col("line"), pl.col("cells")
    rows = (
        lines.to_frame("line")
        .with_row_index("at", offset=first)
        .filter(~line.str.contains(r'^\s*(?:"?!|$)'))
        .select("at", cells=line.str.split("\t"))
    )
    short = rows.filter(cells.list.len() < _FEWEST_COLUMNS)
    if len(short):
        raise InputError(
            f"{file}, line {short['at'][0]}: a GAF row has 15 to 17 tab-separated columns, and "
            f"this one has {len(short['cells'][0])}. Correct the line, or download the file again."
        )
    return rows.select(
        cells.list.get(column - 1, null_on_oob=True).str.strip_chars(f'"{PADDING}').alias(name)
        for name, column in _COLUMNS.items()
    )


def _report_circular(rows: pl.DataFrame, file: str) -> None:
    for allowed, codes in rows.group_by("allowed").agg("code").sort("allowed").iter_rows():
        what = f"{len(codes):,} annotations in {file} that were inferred from interactions"
        what += f" ({', '.join(sorted(set(codes)))})"
        if allowed:
            log.warning(f"Warning: using {what}. That is circular in an interaction network.")
        else:
            log.info(f"Left out {what}, which would be circular here; --evidence all keeps them.")
