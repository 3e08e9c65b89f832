"""The options with which every command reads networks."""

import zipfile
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from netpyramid._files import ARCHIVE
from netpyramid._wording import counted
from netpyramid.cli.console import say

if TYPE_CHECKING:
    from netpyramid.network import Network

NetworkFiles = Annotated[
    list[Path],
    typer.Argument(
        metavar="NETWORK...",
        help="Network files, or - for standard input. Several are layers over one set of nodes.",
    ),
]


def _reading(help: str, *names: str, metavar: str | None = None) -> Any:
    return typer.Option(*names, help=help, metavar=metavar, rich_help_panel="Reading")


def _filter(help: str, *names: str, metavar: str | None = None) -> Any:
    return typer.Option(*names, help=help, metavar=metavar, rich_help_panel="Filters")


@dataclass(frozen=True)
class Reading:
    directed: Annotated[bool, _reading("Links have a direction.", "--directed")] = False
    source: Annotated[
        str | None, _reading("Column of one end, by heading or number.", "--source", metavar="COL")
    ] = None
    target: Annotated[str | None, _reading("Column of the other end.", metavar="COL")] = None
    weight: Annotated[str | None, _reading("Column of the weight.", metavar="COL")] = None
    interaction_column: Annotated[
        str | None, _reading("Column whose values become layers.", metavar="COL")
    ] = None
    unweighted: Annotated[bool, _reading("Give every link weight 1.", "--unweighted")] = False
    names: Annotated[
        Path | None,
        _reading("Rename nodes by a two-column table or STRING's protein.info.", metavar="FILE"),
    ] = None
    two_mode: Annotated[bool, _reading("A matrix links its rows to its columns.", "--two-mode")] = (
        False
    )
    header: Annotated[
        bool | None, _reading("Whether the first row is a header.", "--header/--no-header")
    ] = None
    sheet: Annotated[str | None, _reading("Sheet of a workbook.", metavar="NAME")] = None
    input_format: Annotated[
        Literal["table", "matrix", "mitab", "sif", "gml", "xml", "json", "pajek", "mtx"] | None,
        _reading("If not recognised: table, matrix, sif, …", metavar="NAME"),
    ] = None
    min_weight: Annotated[float | None, _filter("Leave out rows that weigh less.")] = None
    organism: Annotated[
        str | None,
        _filter("Keep one organism: a taxon number, or human, yeast, …", metavar="TAXON"),
    ] = None
    interaction: Annotated[
        str | None, _filter("Keep one type, such as physical or genetic.", metavar="TYPE")
    ] = None
    largest_component: Annotated[
        bool, _filter("Keep the largest connected part.", "--largest-component")
    ] = False
    repeats: Annotated[
        Literal["max", "min", "sum", "mean"], _filter("The weight of a repeated pair.")
    ] = "max"
    negative: Annotated[
        Literal["error", "drop", "absolute"], _filter("What to do with a negative weight.")
    ] = "error"
    missing: Annotated[
        Literal["error", "drop"], _filter("What to do with an empty or NaN weight.")
    ] = "error"

    def options(self) -> dict[str, Any]:
        """The keywords for `read_network`."""
        options = asdict(self) | {"directed": self.directed or None}
        options["format"] = options.pop("input_format")
        return options

    def read(self, files: list[Path]) -> "Network":
        """Read the files as one network, and tell the user what was read."""
        from netpyramid.io.networks.options import Options
        from netpyramid.io.read import read_quietly

        network, _ = read_quietly(files, Options(**self.options()))
        for line in summary(network):
            say(line)
        return network


def is_result(path: Path) -> bool:
    """Networks are downloaded as zip files too, so the name does not tell."""
    # A pipe can be read only once, so it is not looked into.
    if not path.is_file():
        return path.is_dir() or path.name == ARCHIVE
    try:
        with zipfile.ZipFile(path) as archive:
            return "pyramid.json" in archive.namelist()
    except (OSError, zipfile.BadZipFile):
        return path.name == ARCHIVE


def summary(network: "Network") -> list[str]:
    """The counts, the account of the rows, and the notes."""
    record = network.provenance
    rows = record["rows"]
    links = counted(network.n_links, "directed link" if network.directed else "link")
    layers = f" in {len(network.layers)} layers" if len(network.layers) > 1 else ""
    inputs = ", ".join(f"{one['name']} ({one['format']})" for one in record["inputs"])
    fates = [f"{rows['kept']:,} kept"]
    if rows["merged"]:
        fates.append(f"{rows['merged']:,} merged as repeats ({record['filters']['repeats']})")
    fates += [f"{count:,} dropped ({reason})" for reason, count in rows["dropped"].items()]
    return [
        f"Read {counted(network.n_nodes, 'node')} and {links}{layers} from {inputs}.",
        f"Of {counted(rows['read'], 'row')}: {', '.join(fates)}.",
        *record["notes"],
    ]
