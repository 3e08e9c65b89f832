"""The input of every method: named nodes and one or more layers of weighted links."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any, get_args

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from netpyramid import adjacency
from netpyramid._arrays import Bools, Floats, Ints, frozen
from netpyramid.adjacency import Adjacency, Repeats
from netpyramid.errors import InputError
from netpyramid.provenance import Provenance


class Network:
    """An immutable network. Make one with `read_network`, `from_links` or `from_indices`.

    Nodes are in a canonical order: names that are whole numbers by value, then the rest by code
    point. So the same links give the same `Network`, whatever order they came in.

    >>> network = Network.from_links(["b", "10", "a"], ["a", "9", "b"], [1, 2, 3])
    >>> network.nodes
    ('9', '10', 'a', 'b')
    >>> network.links().rows()
    [('9', '10', 2.0), ('a', 'b', 3.0)]
    """

    def __init__(
        self,
        names: pl.Series,
        layers: Mapping[str, Adjacency],
        *,
        directed: bool = False,
        provenance: Mapping[str, Any] | None = None,
    ) -> None:
        """Assemble parts that are already canonical and valid."""
        self._names = names.alias("node")
        self._layers = dict(layers)
        self._directed = directed
        self._provenance = Provenance(provenance)

    @classmethod
    def from_links(
        cls,
        sources: Iterable[Any],
        targets: Iterable[Any],
        weights: ArrayLike | None = None,
        *,
        nodes: Iterable[Any] = (),
        directed: bool = False,
        repeats: Repeats = "max",
    ) -> "Network":
        """Link each source to its target. `nodes` may add nodes that have no link."""
        first, second = as_names(sources), as_names(targets)
        names = pl.concat([first, second, as_names(nodes)]).unique()
        _require_named(names)
        numbered = pl.Enum(names)
        return cls.from_indices(
            names,
            first.cast(numbered).to_physical().to_numpy(),
            second.cast(numbered).to_physical().to_numpy(),
            weights,
            directed=directed,
            repeats=repeats,
        )

    @classmethod
    def from_indices(
        cls,
        nodes: int | Iterable[Any],
        sources: ArrayLike,
        targets: ArrayLike,
        weights: ArrayLike | None = None,
        *,
        directed: bool = False,
        repeats: Repeats = "max",
    ) -> "Network":
        """Link positions in `nodes`, which is the distinct names or a count (names 0, 1, …).

        A repeated pair gets one weight by the rule `repeats`. A self-link or a weight of 0
        keeps its nodes and makes no link.
        """
        if repeats not in get_args(Repeats):
            raise InputError(f"repeats is {repeats!r}. Choose from {', '.join(get_args(Repeats))}.")
        given = np.arange(nodes) if isinstance(nodes, int | np.integer) else nodes
        names, canonical = as_names(given), _are_rising_numbers(given)
        _require_named(names)
        if not canonical and names.n_unique() < len(names):
            twice = names.filter(names.is_duplicated())[0]
            raise InputError(f"Two nodes are named {twice!r}. Give each node its own name.")
        ends = [_positions(side, len(names)) for side in (sources, targets)]
        values = None if weights is None else _weights(weights)
        if len({len(column) for column in (*ends, values) if column is not None}) > 1:
            raise InputError("Sources, targets and weights must be equally long.")
        if not canonical:
            order = canonical_order(names)
            rank = np.empty(len(order), np.int32)
            rank[order] = np.arange(len(order))
            names, ends = names.gather(order), [rank.take(side) for side in ends]
        links = adjacency.from_pairs(
            len(names), ends[0], ends[1], values, directed=directed, repeats=repeats
        )
        return cls(names, {"links": links}, directed=directed)

    @classmethod
    def from_layers(cls, layers: Mapping[str, "Network"]) -> "Network":
        """Stack one-layer networks over the union of their nodes."""
        if len({layer.directed for layer in layers.values()}) != 1:
            raise InputError("Give at least one layer, and all directed or all undirected.")
        names = pl.concat([layer.names for layer in layers.values()]).unique()
        names = names.gather(canonical_order(names))
        aligned = {name: layer.on_nodes(names).adjacency for name, layer in layers.items()}
        return cls(names, aligned, directed=next(iter(layers.values())).directed)

    @property
    def names(self) -> pl.Series:
        """The node names as a Polars series."""
        return self._names.clone()

    @property
    def nodes(self) -> tuple[str, ...]:
        """The node names. Arrays with an entry per node follow this order."""
        return self._nodes

    @property
    def layers(self) -> dict[str, Adjacency]:
        """Each type of link, by name, with the weights as given."""
        return dict(self._layers)

    @property
    def directed(self) -> bool:
        return self._directed

    @property
    def provenance(self) -> Provenance:
        return self._provenance

    @property
    def n_nodes(self) -> int:
        return len(self._names)

    @property
    def n_links(self) -> int:
        """Linked pairs, counted once however many layers hold them."""
        return len(self.adjacency.indices) // (1 if self.directed else 2)

    @property
    def weighted(self) -> bool:
        """Whether the weights differ within any layer."""
        return any(len(w) and w.min() < w.max() for _, _, w in self._layers.values())

    @property
    def adjacency(self) -> Adjacency:
        """All links. Several layers are each scaled to a mean weight of 1, then added."""
        return self._combined

    @property
    def undirected_adjacency(self) -> Adjacency:
        """`adjacency` with the two directions of a directed link added."""
        return self._symmetric if self.directed else self._combined

    def pairs(self) -> tuple[Ints, Ints, Floats]:
        """Source positions, target positions and weights of `adjacency`, each link once."""
        return adjacency.to_pairs(self.adjacency, directed=self.directed)

    def links(self) -> pl.DataFrame:
        """A table of `source`, `target` and `weight`; with several layers, `layer` too."""
        tables = []
        for name, layer in self._layers.items():
            sources, targets, weights = adjacency.to_pairs(layer, directed=self.directed)
            ends = {"source": self._names.gather(sources), "target": self._names.gather(targets)}
            table = pl.DataFrame({**ends, "weight": weights})
            several = len(self._layers) > 1
            tables.append(table.with_columns(layer=pl.lit(name)) if several else table)
        return pl.concat(tables)

    def positions(self, nodes: Iterable[Any]) -> Ints:
        """Where each of these names is in `nodes`; -1 for a name that is not there."""
        found = as_names(nodes).cast(pl.Enum(self._names), strict=False).to_physical()
        return found.cast(pl.Int32).fill_null(-1).to_numpy()

    def on_nodes(self, nodes: Iterable[Any]) -> "Network":
        """The links among exactly these nodes. A name that is new here gets no links."""
        names = as_names(nodes).unique()
        _require_named(names)
        names = names.gather(canonical_order(names))
        moved = Network(names, {}).positions(self._names)
        layers = {}
        for name, layer in self._layers.items():
            sources, targets, weights = adjacency.to_pairs(layer, directed=self.directed)
            sources, targets = moved[sources], moved[targets]
            kept = (sources >= 0) & (targets >= 0)
            layers[name] = adjacency.from_pairs(
                len(names), sources[kept], targets[kept], weights[kept], directed=self.directed
            )
        return Network(names, layers, directed=self.directed, provenance=self.provenance)

    def with_links(self, kept: Bools) -> "Network":
        """The same nodes with only some links, in every layer. `kept` follows `pairs()`."""
        sources, targets, _ = self.pairs()
        mask = adjacency.to_matrix(
            adjacency.from_pairs(self.n_nodes, sources[kept], targets[kept], directed=self.directed)
        )
        layers = {
            name: adjacency.from_matrix(adjacency.to_matrix(layer).multiply(mask))
            for name, layer in self._layers.items()
        }
        return Network(self._names, layers, directed=self.directed, provenance=self.provenance)

    def with_provenance(self, provenance: Mapping[str, Any]) -> "Network":
        """The same network with another record of its origin."""
        return Network(self._names, self._layers, directed=self.directed, provenance=provenance)

    @cached_property
    def _nodes(self) -> tuple[str, ...]:
        return tuple(self._names.to_list())

    @cached_property
    def _combined(self) -> Adjacency:
        layers = list(self._layers.values())
        filled = [layer for layer in layers if len(layer.weights)]
        if len(layers) == 1 or not filled:
            return layers[0]
        scaled = [adjacency.to_matrix(layer) / layer.weights.mean() for layer in filled]
        return adjacency.from_matrix(sum(scaled[1:], scaled[0]))

    @cached_property
    def _symmetric(self) -> Adjacency:
        matrix = adjacency.to_matrix(self._combined)
        return adjacency.from_matrix(matrix + matrix.T)

    def __eq__(self, other: object) -> bool:
        """Same nodes, layers and weights. Provenance does not count."""
        return (
            isinstance(other, Network)
            and self.directed == other.directed
            and self._names.equals(other._names)
            and self._layers.keys() == other._layers.keys()
            and all(
                all(map(np.array_equal, layer, other._layers[name]))
                for name, layer in self._layers.items()
            )
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (self._names, self._layers, self.directed, self.provenance)

    def __repr__(self) -> str:
        kind = "directed" if self.directed else "undirected"
        layers = f", layers {list(self._layers)}" if len(self._layers) > 1 else ""
        return f"<Network: {self.n_nodes:,} nodes, {self.n_links:,} {kind} links{layers}>"


def as_names(values: Iterable[Any]) -> pl.Series:
    """Node names as text. None stays missing."""
    if isinstance(values, np.ndarray) and values.dtype.kind in "iu":
        values = pl.Series(values)
    if isinstance(values, pl.Series):
        return values.cast(pl.String).alias("node")
    return pl.Series("node", [None if name is None else str(name) for name in values], pl.String)


def canonical_order(names: pl.Series) -> Ints:
    """The permutation that sorts distinct names: whole numbers by value, then the rest."""
    number = pl.col("node").cast(pl.Int64, strict=False)
    order = pl.arg_sort_by(number, "node", nulls_last=True).cast(pl.Int64)
    return names.alias("node").to_frame().select(order).to_series().to_numpy()


def _unpickle(
    names: pl.Series, layers: dict[str, Adjacency], directed: bool, provenance: Provenance
) -> Network:
    for layer in layers.values():
        for array in layer:
            frozen(array)
    return Network(names, layers, directed=directed, provenance=provenance)


def _are_rising_numbers(names: Iterable[Any]) -> bool:
    if isinstance(names, pl.Series):
        return names.dtype.is_integer() and _are_rising_numbers(names.to_numpy())
    numbers = isinstance(names, np.ndarray) and names.dtype.kind == "i"
    return numbers and bool((np.asarray(names)[1:] > np.asarray(names)[:-1]).all())


def _require_named(names: pl.Series) -> None:
    if names.has_nulls() or (names == "").any():
        raise InputError("A node has no name. Fill in or remove the links with an empty end.")


def _positions(values: ArrayLike, n: int) -> Ints:
    positions = np.asarray(values)
    if not positions.size:
        return np.empty(0, np.int32)
    if positions.dtype.kind not in "iu" or positions.min() < 0 or positions.max() >= n:
        raise InputError(f"Link ends must be whole numbers from 0 to {n - 1}.")
    return positions


def _weights(values: ArrayLike) -> Floats:
    try:
        weights = np.asarray(values, np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"Weights must be numbers: {error}.") from error
    bad = np.flatnonzero(~np.isfinite(weights) | (weights < 0))
    if len(bad):
        raise InputError(
            f"Link {bad[0] + 1} has weight {weights[bad[0]]}. "
            "Weights must be finite and not negative: correct or remove such links."
        )
    return weights
