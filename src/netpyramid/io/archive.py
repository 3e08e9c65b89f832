"""`pyramid.zip`: a pyramid and its network as JSON and `.npy` files."""

import json
import math
import zipfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from netpyramid import adjacency
from netpyramid._files import ARCHIVE, PathLike, staged_file
from netpyramid._nesting import nest
from netpyramid.errors import InputError
from netpyramid.network import Network, canonical_order
from netpyramid.provenance import Provenance
from netpyramid.pyramid import Links, Overlaps, Pyramid

FORMAT = "netpyramid"
MAJOR, MINOR = 1, 0
# Entries are stored uncompressed; this leaves room for an archive that was zipped again.
MAX_EXPANSION = 200

_ARRAYS = ("q_values", "merge_tree", "embedding")
_BUNDLES: dict[str, Any] = {"own_links": Links, "backbone_links": Links, "overlapping": Overlaps}
_COLUMN_TYPES = {
    str(dtype): dtype
    for dtype in (
        *(pl.String, pl.Boolean, pl.Float32, pl.Float64),
        *(pl.Int8, pl.Int16, pl.Int32, pl.Int64, pl.UInt8, pl.UInt16, pl.UInt32, pl.UInt64),
    )
}


def save(pyramid: Pyramid, path: PathLike) -> None:
    """Write everything in a pyramid, its network included, to one zip file."""
    network = pyramid.network
    arrays = {"labels": pyramid.labels} | {name: getattr(pyramid, name) for name in _ARRAYS}
    for name in _BUNDLES:
        if (bundle := getattr(pyramid, name)) is not None:
            arrays |= {f"{name}/{part}": array for part, array in bundle._asdict().items()}
    for i, layer in enumerate(network.layers.values()):
        sources, targets, weights = adjacency.to_pairs(layer, directed=network.directed)
        arrays |= {f"layers/{i}/source": sources, f"layers/{i}/target": targets}
        if (weights != 1).any():
            arrays[f"layers/{i}/weight"] = weights
    arrays = {name: array for name, array in arrays.items() if array is not None}
    documents = {
        # No checksum covers an entry's name, so without this list a damaged one would go unmissed.
        "format": {"format": FORMAT, "version": [MAJOR, MINOR], "arrays": list(arrays)},
        "network": {
            "nodes": network.names.to_list(),
            "layers": list(network.layers),
            "directed": network.directed,
            "provenance": dict(network.provenance),
        },
        "pyramid": {"names": pyramid.names, "provenance": dict(pyramid.provenance)},
        "tables": {name: _columns(name, table) for name, table in pyramid.tables.items()},
    }
    # A bare ZipInfo has a fixed date, so equal pyramids give equal bytes.
    with staged_file(path) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        for name, document in documents.items():
            archive.writestr(zipfile.ZipInfo(f"{name}.json"), json.dumps(document))
        for name, array in arrays.items():
            with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w", force_zip64=True) as entry:
                np.save(entry, array, allow_pickle=False)


def load(path: PathLike) -> Pyramid:
    """Read a saved pyramid, from its zip file or from the folder that `build` wrote."""
    file = Path(path) / ARCHIVE if Path(path).is_dir() else Path(path)
    try:
        with zipfile.ZipFile(file) as archive:
            unpacked = sum(entry.file_size for entry in archive.infolist())
            _require(unpacked <= MAX_EXPANSION * file.stat().st_size, "it unpacks to too much")
            header = _document(archive, "format")
            _require_readable_version(file, header)
            for name in header["arrays"]:
                archive.getinfo(f"{name}.npy")
            return _pyramid(archive)
    except _VersionError:
        raise
    except (FileNotFoundError, PermissionError) as error:
        raise InputError(
            f"Cannot read {file}: {error.strerror}. Give the folder that `netpyramid build` "
            f"wrote, or its {ARCHIVE}."
        ) from error
    except (
        *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError),
        *(LookupError, TypeError, ValueError, AttributeError, pl.exceptions.PolarsError),
    ) as error:
        raise InputError(
            f"{file} is damaged or is not a saved pyramid ({error}). "
            "Restore it from a copy, or build it again."
        ) from error


class _VersionError(InputError):
    pass


def _require_readable_version(file: Path, header: dict[str, Any]) -> None:
    _require(header["format"] == FORMAT, "it has another format")
    major, minor = header["version"]
    if major != MAJOR:
        remedy = "Upgrade netpyramid" if major > MAJOR else "Build it again"
        raise _VersionError(
            f"{file} has format {major}.{minor}, and this netpyramid reads {MAJOR}.x. {remedy}."
        )


def _pyramid(archive: zipfile.ZipFile) -> Pyramid:
    network = _network(archive)
    labels = _array(archive, "labels")
    n = network.n_nodes
    _require(labels.dtype == np.int32 and labels.shape[1:] == (n,), "levels do not fit the nodes")
    _require_numbers(labels + 1, labels.size + 1)
    _require(np.array_equal(nest(list(labels), n).labels, labels), "levels are not nested")
    described = _document(archive, "pyramid")
    entries = archive.namelist()
    parts: dict[str, Any] = {
        name: _array(archive, name) for name in _ARRAYS if f"{name}.npy" in entries
    }
    for name, bundle in _BUNDLES.items():
        if f"{name}/{bundle._fields[0]}.npy" in entries:
            parts[name] = bundle(*(_array(archive, f"{name}/{part}") for part in bundle._fields))
            _require(len({part.shape for part in parts[name]}) == 1, f"{name} is ragged")
    pyramid = Pyramid(
        network,
        labels,
        names=None if described["names"] is None else tuple(described["names"]),
        provenance=Provenance(described["provenance"]),
        **parts,
    )
    _require_consistent(pyramid)
    tables = _document(archive, "tables")
    _require(all(name.isidentifier() for name in tables), "a table has an odd name")
    return pyramid.with_tables(**{name: _table(columns) for name, columns in tables.items()})


def _network(archive: zipfile.ZipFile) -> Network:
    described = _document(archive, "network")
    names, directed = pl.Series(described["nodes"], dtype=pl.String), bool(described["directed"])
    in_order = np.array_equal(canonical_order(names), np.arange(len(names)))
    _require(in_order and bool(described["layers"]), "the network is incomplete")
    layers = {}
    for i, name in enumerate(described["layers"]):
        sources, targets = (_array(archive, f"layers/{i}/{end}") for end in ("source", "target"))
        weighted = f"layers/{i}/weight.npy" in archive.namelist()
        weights = _array(archive, f"layers/{i}/weight") if weighted else None
        layers[name] = Network.from_indices(
            names, sources, targets, weights, directed=directed
        ).adjacency
    return Network(names, layers, directed=directed, provenance=described["provenance"])


def _require_consistent(pyramid: Pyramid) -> None:
    n_nodes, n_modules = pyramid.network.n_nodes, pyramid.n_modules
    for values in (pyramid.q_values, pyramid.names):
        _require(values is None or len(values) == n_modules, "values do not fit the modules")
    for links in filter(None, (pyramid.own_links, pyramid.backbone_links)):
        for ends in (links.source, links.target):
            _require_numbers(ends, np.where(links.level == 0, n_nodes, n_modules))
    if (tree := pyramid.merge_tree) is not None:
        joined = np.sort(tree[:, :2], axis=None)
        in_order = bool((n_nodes + np.arange(len(tree)) > tree[:, :2].T).all())
        _require(np.array_equal(joined, range(2 * n_nodes - 2)) and in_order, "the tree is broken")
    if pyramid.overlapping:
        _require_numbers(pyramid.overlapping.node, n_nodes)
        _require_numbers(pyramid.overlapping.module, n_modules)


def _require_numbers(numbers: NDArray[Any], limit: Any) -> None:
    fits = numbers.dtype.kind == "i" and ((numbers >= 0) & (numbers < limit)).all()
    _require(bool(fits), "a node or module number is out of range")


def _require(condition: bool, fault: str) -> None:
    if not condition:
        raise ValueError(fault)


def _document(archive: zipfile.ZipFile, name: str) -> Any:
    return json.loads(archive.read(f"{name}.json"))


def _array(archive: zipfile.ZipFile, name: str) -> NDArray[Any]:
    with archive.open(f"{name}.npy") as entry:
        # NumPy allocates what the header declares before it reads anything.
        np.lib.format.read_magic(entry)
        shape, _, dtype = np.lib.format.read_array_header_1_0(entry)
        stored = archive.getinfo(f"{name}.npy").file_size
        _require(math.prod(shape) * dtype.itemsize <= stored, f"{name} is cut short")
        entry.seek(0)
        return np.lib.format.read_array(entry, allow_pickle=False)


def _columns(name: str, table: pl.DataFrame) -> list[dict[str, Any]]:
    for column in table:
        if str(column.dtype) not in _COLUMN_TYPES:
            raise InputError(
                f"Column {column.name!r} of table {name!r} is {column.dtype}. "
                "Only text, numbers and booleans can be saved."
            )
    return [{"name": c.name, "type": str(c.dtype), "values": c.to_list()} for c in table]


def _table(columns: list[dict[str, Any]]) -> pl.DataFrame:
    return pl.DataFrame(
        [pl.Series(c["name"], c["values"], _COLUMN_TYPES[c["type"]]) for c in columns]
    )
