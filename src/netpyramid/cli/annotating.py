"""The options with which commands read annotations, and the summary of the names."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer
from typer.core import TyperCommand

import netpyramid
from netpyramid.cli.console import say
from netpyramid.cli.reading import is_result
from netpyramid.errors import InputError

if TYPE_CHECKING:
    import polars as pl

    from netpyramid.enrichment.matching import Matched
    from netpyramid.network import Network
    from netpyramid.pyramid import Pyramid

Fdr = Annotated[
    float, typer.Option(min=0, max=1, help="False discovery rate to allow; 1 keeps all.")
]
SHOWN, CHILDREN_SHOWN = 6, 3


class TakingAnnotationFiles(TyperCommand):
    """A command whose `--annotations` takes every file up to the next option or result folder."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        spread: list[str] = []
        listing = False
        for word in args:
            if word.startswith("-"):
                listing = word.partition("=")[0] == "--annotations"
            elif listing and spread[-1] != "--annotations":
                listing = not is_result(Path(word))
                spread += ["--annotations"] if listing else []
            spread.append(word)
        try:
            return super().parse_args(ctx, spread)
        except typer.BadParameter as error:
            if spread != args and error.param and error.param.name == "networks":
                raise InputError(
                    "Every file after --annotations is an annotation file, so no network is left. "
                    "Put the network first: netpyramid build NETWORK --annotations FILE..."
                ) from error
            raise


def _option(text: str, **more: Any) -> Any:
    return typer.Option(help=text, rich_help_panel="Annotations", **more)


AnnotationColumns = Annotated[
    str | None,
    _option("A table's columns, by heading or number from 1.", metavar="NODE,TERM[,NAME]"),
]
Aliases = Annotated[
    Path | None,
    _option(
        "Translates the nodes' names: a GAF, or a table whose first two columns name one gene.",
        metavar="FILE",
    ),
]


@dataclass(frozen=True)
class Annotating:
    annotations: Annotated[
        list[Path] | None,
        _option("GAF, GMT, CORUM, Complex Portal or node-and-term tables.", metavar="FILE..."),
    ] = None
    ontology: Annotated[
        Path | None, _option("The OBO file of the terms, such as go-basic.obo.", metavar="FILE")
    ] = None
    evidence: Annotated[
        str,
        _option(
            "GAF evidence to use: independent (none inferred from interactions), curated "
            "(nor electronic), experimental, all, or codes such as IDA,IMP."
        ),
    ] = "independent"
    regulates: Annotated[
        bool,
        typer.Option(
            "--regulates",
            help="Count a regulator of a process as part of it.",
            rich_help_panel="Annotations",
        ),
    ] = False
    annotation_columns: AnnotationColumns = None
    aliases: Aliases = None
    background: Annotated[
        Literal["network", "annotated"], _option("Test against all nodes, or the annotated ones.")
    ] = "network"

    @property
    def files(self) -> list[Path]:
        return [*(self.annotations or []), *filter(None, [self.ontology, self.aliases])]

    def read(self, network: "Network") -> "Matched":
        """Read the files and find the network's nodes in them."""
        if not self.annotations:
            raise InputError("Give the file that lists each node's terms with --annotations.")
        annotations = netpyramid.io.read_annotations(
            self.annotations,
            self.ontology,
            evidence=self.evidence,
            regulates=self.regulates,
            columns=self.annotation_columns.split(",") if self.annotation_columns else None,
            aliases=self.aliases,
            nodes=network.names,
        )
        return netpyramid.enrichment.match(network, annotations)

    def apply(self, pyramid: "Pyramid", matched: "Matched", fdr: float) -> "Pyramid":
        """Name the modules, and show the user the largest."""
        named = netpyramid.enrichment.annotate(pyramid, matched, fdr, background=self.background)
        if named.n_modules:
            _summarise_names(named)
        return named


def _summarise_names(pyramid: "Pyramid") -> None:
    record, tables = pyramid.provenance["enrichment"], pyramid.tables
    modules = pyramid.modules().select("module", "parent", "size", "name")
    say(f"Background: {record['background']} ({record['background_size']:,}).")
    say(f"Correction: {record['correction']}.")
    say(
        f"{tables['enrichment']['module'].n_unique():,} of {len(modules):,} modules have terms at "
        f"q ≤ {record['fdr']:g} (enrichment.tsv), and {modules['name'].count():,} have names."
    )
    if modules["name"].count():
        say("\n".join(["", *_outline(modules), ""]))
    if proposed := tables["functions"]["node"].n_unique():
        say(f"Proposed terms for {proposed:,} nodes that lack them (functions.tsv).")


def _outline(modules: "pl.DataFrame") -> Iterator[str]:
    """The largest top modules, each above its largest children."""
    top = modules.filter(modules["parent"].is_null())
    yield f"{'module':>7} {'nodes':>7}  name"
    for parent in top.head(SHOWN).iter_rows():
        children = modules.filter(parent=parent[0]).head(CHILDREN_SHOWN).rows()
        for module, inside, size, name in (parent, *children):
            yield f"{module:>7} {size:>7,}  {'    ' if inside else ''}{name or '(no name)'}"
    if len(top) > SHOWN:
        yield f"{'':17}and {len(top) - SHOWN:,} smaller top modules (modules.tsv)"
