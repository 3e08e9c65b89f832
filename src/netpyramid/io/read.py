"""From files, graphs, matrices or data frames to a `Network`."""

import os
from collections import Counter
from collections.abc import Iterator, Mapping, Set
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from io import IOBase
from typing import Any

import numpy as np
import polars as pl

from netpyramid import _run, adjacency
from netpyramid._wording import counted
from netpyramid.errors import InputError
from netpyramid.io.networks.assemble import Part, assemble
from netpyramid.io.networks.files import file_listing
from netpyramid.io.networks.listing import Listing
from netpyramid.io.networks.names import read_names
from netpyramid.io.networks.objects import is_directed, object_listing
from netpyramid.io.networks.options import Options
from netpyramid.io.source import Source
from netpyramid.network import Network

_WITHOUT_EFFECT = {
    "weight": "--weight was given, but the format has no weights",
    "min_weight": "--min-weight needs weights, and none were found. Choose them with --weight",
    "organism": "--organism needs the organism of each interactor, and none is given",
    "interaction": "--interaction needs types, and none were found. See --interaction-column",
    "names": "--names has none of its nodes in the first column. Check the kind of identifier",
}


def read_network(data: Any, /, **options: Any) -> Network:
    """Read a network, recognising its format and columns.

    `data` is a path (`-` is standard input); a NetworkX or igraph graph; a SciPy or NumPy matrix;
    a pandas or Polars frame; or a list of `(source, target[, weight])` rows. A list of these, or a
    mapping from names to them, gives layers over one set of nodes.

    Options, with columns given by heading or by number from 1:

    - `directed`: keep directions. By default only a directed graph object is directed.
    - `source`, `target`, `weight`, `interaction_column`: the columns to use.
    - `unweighted`: give every link weight 1, after any filter on weights.
    - `min_weight`: leave out rows that weigh less.
    - `negative`: "error" (default), "drop" or "absolute". `missing`: "error" (default) or "drop".
    - `repeats`: the weight of a repeated pair: "max" (default), "min", "sum" or "mean".
    - `organism`: an NCBI taxon number, or a name such as "human" or "yeast".
    - `interaction`: the type of interaction to keep, such as "physical".
    - `largest_component`: keep only the largest connected part.
    - `names`: a file of old and new node names, such as STRING's protein.info.
    - `two_mode`: the rows and columns of a matrix are different nodes.
    - `header`, `sheet`, `format`: overrule what was recognised.

    The result's `provenance` holds `inputs`, `filters`, `notes` and `rows`, the account of every
    row. Notes that deserve a look are also logged as warnings.

    >>> network = read_network([("a", "b", 0.9), ("b", "a", 0.9), ("b", "c", 0.2)], min_weight=0.5)
    >>> network.links().rows()
    [('a', 'b', 0.9)]
    >>> network.provenance["rows"]
    {'read': 3, 'kept': 1, 'merged': 1, 'dropped': {'below the minimum weight': 1}}
    """
    network, warnings = read_quietly(data, Options(**options))
    for warning in warnings:
        _run.log.warning("%s", warning)
    return network


def read_quietly(data: Any, options: Options) -> tuple[Network, list[str]]:
    """`read_network` for callers that show the notes themselves. Also returns the warnings."""
    items = _items(data)
    asked = options.in_force()
    if options.directed is None and all(is_directed(item) for _, item in items):
        options = replace(options, directed=True)
    new_names = None if options.names is None else read_names(options.names)
    listings, parts, inputs = zip(
        *(_read_one(item, options, new_names) for _, item in items), strict=True
    )
    _require_effect(asked, listings, parts)
    titles = [title or listing.name for (title, _), listing in zip(items, listings, strict=True)]
    network = _stacked(titles, parts) if len(parts) > 1 or items[0][0] else parts[0].network

    dropped = sum((listing.dropped for listing in listings), Counter[str]())
    linking, kept = sum(part.linking_rows for part in parts), _layer_links(network)
    account = {"read": linking + dropped.total(), "kept": kept, "merged": linking - kept}
    notes = [f"{one.name}: {note}" for one in listings for note in one.remarks]
    warnings = [f"{one.name}: {note}" for one in listings for note in one.warnings]
    if options.largest_component:
        whole, network = network, _largest_component(network)
        account["kept"] = _layer_links(network)
        dropped["outside the largest component"] = kept - account["kept"]
        notes.append(f"The largest component has {network.n_nodes:,} of {whole.n_nodes:,} nodes.")
    linked = sum(np.diff(layer.indptr) for layer in network.layers.values())
    if not network.directed and (alone := network.n_nodes - np.count_nonzero(linked)):
        notes.append(f"No link reaches {counted(int(alone), 'node')}.")
    if len(parts) > 1:
        shared = sum(part.network.n_nodes for part in parts) - network.n_nodes
        if not shared:
            warnings.append("The layers share no node. If their names differ in kind, see --names.")
    record = {
        "inputs": inputs,
        "rows": account | {"dropped": dict(sorted((+dropped).items()))},
        "filters": asked,
        "notes": notes + warnings,
    }
    return network.with_provenance(record), warnings


def _items(data: Any) -> list[tuple[str | None, Any]]:
    """Each input, with the name of its layer if the user gave one."""
    if isinstance(data, Iterator | Set) and not isinstance(data, IOBase):
        data = list(data)
    if isinstance(data, Mapping):
        items: list[tuple[str | None, Any]] = [(str(name), item) for name, item in data.items()]
    elif isinstance(data, list | tuple) and not all(map(_is_row, data[:1] or [None])):
        items = [(None, item) for item in data]
    else:
        items = [(None, data)]
    if not items:
        raise InputError("There is nothing to read. Give at least one network.")
    return items


def _is_row(item: Any) -> bool:
    return isinstance(item, list | tuple) and not any(isinstance(c, list | tuple) for c in item)


def _read_one(
    item: Any, options: Options, new_names: pl.DataFrame | None
) -> tuple[Listing, Part, dict[str, str | None]]:
    source = Source(item) if isinstance(item, str | os.PathLike) else None
    with _run.stage(f"Reading {source.name if source else 'links'}"), ThreadPoolExecutor(1) as pool:
        listing = file_listing(source, options) if source else object_listing(item, options)
        checksum = pool.submit(source.sha256) if source else None
        part = assemble(listing, options, new_names)
    sha256 = checksum.result() if checksum else None
    return listing, part, {"name": listing.name, "sha256": sha256, "format": listing.format}


def _require_effect(
    asked: Mapping[str, Any], listings: tuple[Listing, ...], parts: tuple[Part, ...]
) -> None:
    """A filter that cannot be applied must not pass for one that was."""
    for option, problem in _WITHOUT_EFFECT.items():
        spared = [
            one for one, part in zip(listings, parts, strict=True) if option not in part.applied
        ]
        if option not in asked or (option == "weight" and "unweighted" in asked):
            continue
        if len(spared) == len(listings):
            raise spared[0].error(f"{problem}.")
        for listing in spared:
            listing.warnings.append(f"--{option.replace('_', '-')} does not apply to it.")


def _stacked(titles: list[str], parts: tuple[Part, ...]) -> Network:
    layers: dict[str, Network] = {}
    for number, (title, (network, *_)) in enumerate(zip(titles, parts, strict=True), 1):
        title = f"{title} ({number})" if titles.count(title) > 1 else title
        for kind, links in network.layers.items():
            name = f"{title}: {kind}" if len(network.layers) > 1 else title
            layers[name] = Network(network.names, {kind: links}, directed=network.directed)
    return Network.from_layers(layers)


def _layer_links(network: Network) -> int:
    entries = sum(len(layer.indices) for layer in network.layers.values())
    return entries // (1 if network.directed else 2)


def _largest_component(network: Network) -> Network:
    """Of equally large components, the one with the first node."""
    from scipy.sparse.csgraph import connected_components

    _, component = connected_components(adjacency.to_matrix(network.adjacency), directed=False)
    return network.on_nodes(network.names.filter(component == np.bincount(component).argmax()))
