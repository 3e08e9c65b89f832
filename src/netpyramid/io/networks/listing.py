"""What one input says, before any filter."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

import polars as pl

from netpyramid.errors import InputError, error_in


@dataclass(kw_only=True)
class Listing:
    """Rows that may become links, with what their format tells about them.

    Each of `batches` has `line`, `source` and `target`, and all may have: `weight` (float);
    `type` (of interaction); `source_taxon` and `target_taxon`; `negated` (the row reports that
    there is no interaction); `mutual` (the link is declared to have no direction).
    """

    name: str
    format: str
    batches: Iterable[pl.DataFrame] = ()
    unit: str = "line"
    #: Nodes that exist whether or not a row names them.
    nodes: pl.Series = field(default_factory=lambda: pl.Series(dtype=pl.String))
    directed: bool = False
    #: Where the weights are, in words.
    weight_origin: str = ""
    #: Nothing but its position says that the column holds weights.
    weight_guessed: bool = False
    #: The weights are used only if every row has one.
    weight_optional: bool = False
    #: The weights are thousandths, as in STRING's downloads.
    per_mille: bool = False
    #: Types are layers. If not, they only serve to keep genetic interactions apart.
    typed_layers: bool = False
    #: Names start with their taxon, as in 9606.ENSP00000269305.
    taxon_prefix: bool = False
    #: Names are gene symbols, which different organisms share.
    symbols: bool = False
    #: Rows that the format's reader left out, by reason.
    dropped: Counter[str] = field(default_factory=Counter)
    #: How the input was understood, and what the user should check.
    remarks: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def drop(self, rows: pl.DataFrame, marked: pl.Series, reason: str) -> pl.DataFrame:
        """The rows that are not marked. The others are counted under `reason`."""
        if not (count := int(marked.sum())):
            return rows
        self.dropped[reason] += count
        return rows.filter(~marked)

    def error(self, problem: str, line: int | None = None) -> InputError:
        return error_in(self.name, problem, line, self.unit)
