"""`export` and `figure`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

import netpyramid
from netpyramid.cli.console import say
from netpyramid.cli.options import ResultFolder
from netpyramid.cli.results import RESULT_FILES
from netpyramid.errors import InputError

commands = typer.Typer()

OutputFile = Annotated[Path, typer.Option("--output", "-o", help="The file to write.")]


@commands.command()
def export(
    result: ResultFolder,
    output: OutputFile,
    format: Annotated[
        str | None,
        typer.Option(
            help="One of cx2, graphml, gmt, newick, hidef, xlsx.", show_default="as the file ends"
        ),
    ] = None,
    network_uuid: Annotated[
        str | None, typer.Option(help="cx2: the network's id on NDEx, for Cytoscape Web.")
    ] = None,
) -> None:
    """Write a result for Cytoscape, Gephi, GSEA, tree viewers or Excel."""
    folder = result if result.is_dir() else result.parent
    own_files = [result, *(folder / name for name in RESULT_FILES)]
    if not output.is_dir() and output.resolve() in [path.resolve() for path in own_files]:
        raise InputError(f"{output} belongs to the result itself. Choose another name with -o.")
    pyramid = netpyramid.load(result)
    written = netpyramid.io.export(pyramid, output, format, network_uuid=network_uuid)
    say(f"Wrote {' and '.join(map(str, written))}.")


@commands.command()
def figure(
    result: ResultFolder,
    output: Annotated[Path, typer.Option("--output", "-o", help="An .svg, .pdf or .png file.")],
    kind: Annotated[
        Literal["pyramid", "matrix", "network"],
        typer.Option(help="Levels stacked, the ordered adjacency matrix, or a network per level."),
    ] = "pyramid",
    level: Annotated[
        list[int] | None,
        typer.Option(help="A level to draw; repeat for more.", show_default="up to four"),
    ] = None,
    all_links: Annotated[
        bool, typer.Option("--all-links", help="pyramid: all links, not only the backbone.")
    ] = False,
) -> None:
    """Draw a result for a paper."""
    if all_links and kind != "pyramid":
        raise InputError("--all-links is only for --kind pyramid: the others have no backbone.")
    netpyramid.plot.require_image_name(output)
    options = {"all_links": True} if all_links else {}
    drawn = getattr(netpyramid.plot, kind)(netpyramid.load(result), levels=level, **options)
    netpyramid.plot.save(drawn, output)
    say(f"Wrote {output}.")
