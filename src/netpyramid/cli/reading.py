"""The options with which every command reads networks."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import netpyramid
from netpyramid.cli.console import say

if TYPE_CHECKING:
    from netpyramid.network import Network

NetworkFiles = Annotated[
    list[Path],
    typer.Argument(
        metavar="NETWORK...", help="Network files; several are layers over one set of nodes."
    ),
]


@dataclass(frozen=True)
class Reading:
    directed: Annotated[bool, typer.Option("--directed", help="Links have a direction.")] = False

    def read(self, files: list[Path]) -> "Network":
        """Read the files as one network, and tell the user what was read."""
        layers = {
            file.name: netpyramid.read_network(file, directed=self.directed) for file in files
        }
        network = netpyramid.Network.from_layers(layers)
        say(f"Read {network.n_nodes:,} nodes and {network.n_links:,} links.")
        return network
