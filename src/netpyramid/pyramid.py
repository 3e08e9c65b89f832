"""The result of every method: modules within modules, and the links between them."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy import sparse

from netpyramid import adjacency
from netpyramid._arrays import Floats, Ints, frozen, groups, relabel
from netpyramid._nesting import nest
from netpyramid.errors import InputError
from netpyramid.network import Network
from netpyramid.provenance import Provenance


class Links(NamedTuple):
    """Weighted pairs of modules, by level. At level 0 the ends are nodes."""

    level: Ints
    source: Ints
    target: Ints
    weight: Floats


class Overlaps(NamedTuple):
    """Nodes that also belong to a module that is not their own."""

    node: Ints
    module: Ints
    strength: Floats


@dataclass(frozen=True, eq=False, repr=False)
class Pyramid:
    """An immutable hierarchy of modules over a network. Level 1 is the finest.

    A module is a set of at least two nodes, and fewer than all. Module number i has the id
    `M{i + 1}`; larger modules come first. A module that nothing joins keeps its id on the next
    level, so branches can differ in depth. The root, which holds every node, is implied.

    >>> network = Network.from_links("abcde", "bcdef")
    >>> pyramid = Pyramid.from_labels(network, [[0, 0, 1, 1, 2, 2], [0, 0, 0, 0, 1, 1]])
    >>> pyramid.modules().select("module", "level", "parent", "size").rows()
    [('M1', 2, None, 4), ('M2', 1, 'M1', 2), ('M3', 1, 'M1', 2), ('M4', 1, None, 2)]
    >>> pyramid.members("M3")
    ['c', 'd']
    """

    network: Network
    labels: Ints
    """Levels × nodes: the module number of each node, or -1."""
    q_values: Floats | None = None
    """Per module, where the method tests modules."""
    names: tuple[str | None, ...] | None = None
    """Per module, once they are named by function."""
    own_links: Links | None = None
    """Horizontal links as the method defines them, if not by summing the network's links."""
    backbone_links: Links | None = None
    """The spanning trees that the method cut, where it cuts any."""
    overlapping: Overlaps | None = None
    merge_tree: Floats | None = None
    """The whole binary tree of an agglomerative method, as a SciPy linkage matrix."""
    embedding: Floats | None = None
    """Nodes × dimensions, where the method embeds nodes."""
    provenance: Provenance = field(default_factory=Provenance)
    attached: tuple[tuple[str, pl.DataFrame], ...] = ()
    """Tables that later analyses added; see `tables` and `with_tables`."""

    def __post_init__(self) -> None:
        bundles = (self.own_links or (), self.backbone_links or (), self.overlapping or ())
        own: list[NDArray[Any] | None] = [self.labels, self.q_values, self.merge_tree]
        for array in [*own, self.embedding, *(part for bundle in bundles for part in bundle)]:
            if array is not None:
                frozen(array)

    @classmethod
    def from_labels(
        cls,
        network: Network,
        levels: Iterable[Iterable[Hashable] | Mapping[Any, Hashable]],
        *,
        method: str = "external",
    ) -> "Pyramid":
        """Wrap another tool's result. Give the levels from finest to coarsest.

        A level is a mapping from node name to label, or one label per node in the order of
        `network.nodes`. None, NaN, an empty string or a negative number means no module.
        """
        partitions = [_number_labels(network, level) for level in levels]
        labels = nest(partitions, network.n_nodes).labels
        return cls(network, labels, provenance=Provenance(method=method))

    @property
    def n_levels(self) -> int:
        return len(self.labels)

    @cached_property
    def n_modules(self) -> int:
        return int(self.labels.max(initial=-1)) + 1

    @cached_property
    def first_levels(self) -> Ints:
        """Per module, the finest level at which it stands."""
        first = np.zeros(self.n_modules + 1, np.int32)
        for level in range(self.n_levels, 0, -1):
            first[self.labels[level - 1]] = level
        return frozen(first[:-1])

    @cached_property
    def last_levels(self) -> Ints:
        """Per module, the coarsest level at which it stands."""
        return frozen(
            np.where(self.parents < 0, self.n_levels, self.first_levels[self.parents] - 1)
        )

    @cached_property
    def parents(self) -> Ints:
        """Per module, the smallest module that contains it; -1 for the root."""
        parents = np.full(self.n_modules, -1, np.int32)
        for below, above in zip(self.labels, self.labels[1:], strict=False):
            joined = (below >= 0) & (below != above)
            parents[below[joined]] = above[joined]
        return frozen(parents)

    @cached_property
    def sizes(self) -> Ints:
        """Per module, its number of nodes."""
        return frozen(np.diff(self._members[0]))

    def member_matrix(self) -> Any:
        """Modules × nodes as a SciPy CSR array of ones."""
        starts, nodes = self._members
        shape = (self.n_modules, self.network.n_nodes)
        return sparse.csr_array((np.ones(len(nodes), np.int32), nodes, starts), shape, copy=True)

    def members(self, module: str) -> list[str]:
        """The names of a module's nodes."""
        number = module.removeprefix("M")
        if not (number.isdecimal() and 0 < int(number) <= self.n_modules):
            raise InputError(f"There is no module {module!r}. `modules()` lists them.")
        starts, nodes = self._members
        return self.network.names.gather(nodes[slice(*starts[int(number) - 1 :][:2])]).to_list()

    def membership(self) -> pl.DataFrame:
        """A row per node: `node`, then its module at `level_1`, `level_2`, …"""
        levels = {f"level_{i}": module_ids(labels) for i, labels in enumerate(self.labels, 1)}
        return pl.DataFrame({"node": self.network.names, **levels})

    def modules(self, level: int | None = None) -> pl.DataFrame:
        """A row per module, or per module that stands at `level`.

        Columns: `module`, `level` (its finest), `parent`, `size`, `q_value`, `name`, `top_level`.
        """
        blank = [None] * self.n_modules
        q_values = blank if self.q_values is None else self.q_values
        table = pl.DataFrame(
            {
                "module": module_ids(np.arange(self.n_modules)),
                "level": self.first_levels,
                "parent": module_ids(self.parents),
                "size": self.sizes,
                "q_value": pl.Series(q_values, dtype=pl.Float64).fill_nan(None),
                "name": pl.Series(self.names or blank, dtype=pl.String),
                "top_level": self.last_levels,
            }
        )
        if level is None:
            return table
        self.require_level(level)
        return table.filter(pl.col("level") <= level, pl.col("top_level") >= level)

    def links(self, level: int | None = None) -> pl.DataFrame:
        """The horizontal links: `level`, `source`, `target`, `weight`, `observed`, `expected`.

        `observed` is the summed weight of the network's links between the two modules, and
        `expected` is what their total strengths would give by chance. `weight` is `observed`
        unless the method has its own measure.
        """
        if level is not None:
            self.require_level(level)
        levels = range(1, self.n_levels + 1) if level is None else [level]
        return pl.concat([_NO_LINKS, *map(self._links_at, levels)])

    def backbone(self) -> pl.DataFrame:
        """The spanning trees that the method cut: `level`, `source`, `target`, `weight`.

        Level 0 joins nodes; level k joins the modules of level k. Empty for other methods.
        """
        if self.backbone_links is None:
            return _NO_LINKS.drop("observed", "expected")
        level, sources, targets, weight = self.backbone_links
        of_nodes = pl.Series(level == 0)

        def named(ends: Ints) -> pl.Series:
            nodes = self.network.names.gather(np.where(level == 0, ends, 0))
            return nodes.zip_with(of_nodes, module_ids(ends))

        ends = {"source": named(sources), "target": named(targets)}
        return pl.DataFrame({"level": level.astype(np.int32), **ends, "weight": weight})

    def overlaps(self) -> pl.DataFrame:
        """Memberships beyond a node's own: `node`, `module`, `strength`."""
        none = np.empty(0, np.int32)
        nodes, modules, strengths = self.overlapping or (none, none, np.empty(0))
        ends = {"node": self.network.names.gather(nodes), "module": module_ids(modules)}
        return pl.DataFrame({**ends, "strength": strengths})

    @property
    def tables(self) -> dict[str, pl.DataFrame]:
        """Tables that later analyses added, such as `enrichment`."""
        return {name: table.clone() for name, table in self.attached}

    def with_tables(self, **tables: pl.DataFrame) -> "Pyramid":
        """A copy that carries these tables too. `save` keeps them."""
        added = {name: table.clone() for name, table in tables.items()}
        return replace(self, attached=tuple((self.tables | added).items()))

    @cached_property
    def _members(self) -> tuple[Ints, Ints]:
        """Each module's nodes, as `groups` lays them out."""
        levels = np.arange(1, self.n_levels + 1)[:, None]
        at_first_level = np.where(
            relabel(self.labels, self.first_levels) == levels, self.labels, -1
        )
        starts, cells = groups(at_first_level.ravel(), self.n_modules)
        return starts, cells % max(self.network.n_nodes, 1)

    @cached_property
    def _strengths(self) -> tuple[Floats, Floats]:
        """The weight that leaves, and that enters, each module's nodes."""
        matrix, members = adjacency.to_matrix(self.network.adjacency), self.member_matrix()
        leaving = members @ matrix.sum(axis=1)
        return leaving, members @ matrix.sum(axis=0) if self.network.directed else leaving

    @cached_property
    def _pairs(self) -> tuple[Ints, Ints, Floats]:
        return self.network.pairs()

    def _links_at(self, level: int) -> pl.DataFrame:
        sources, targets, weights = self._pairs
        sources, targets = self.labels[level - 1][sources], self.labels[level - 1][targets]
        across = np.flatnonzero((sources != targets) & (sources >= 0) & (targets >= 0))
        sources, targets = sources[across], targets[across]
        if not self.network.directed:
            sources, targets = np.minimum(sources, targets), np.maximum(sources, targets)
        sums = sparse.csr_array((weights[across], (sources, targets)), (self.n_modules,) * 2)
        if self.own_links is None:
            sources, targets, weights = adjacency.to_pairs(
                adjacency.from_matrix(sums), directed=True
            )
            observed = weights
        else:
            here = self.own_links.level == level
            _, sources, targets, weights = (column[here] for column in self.own_links)
            observed = sums[sources, targets] if here.any() else weights
        leaving, entering = self._strengths
        expected = leaving[sources] / self.network.adjacency.weights.sum() * entering[targets]
        ends = [module_ids(sources), module_ids(targets)]
        columns = [np.full(len(sources), level), *ends, weights, observed, expected]
        return pl.DataFrame(dict(zip(_NO_LINKS.columns, columns, strict=True)), _NO_LINKS.schema)

    def require_level(self, level: int) -> None:
        """Raise an `InputError` unless the pyramid has this level."""
        if not 1 <= level <= self.n_levels:
            raise InputError(f"There is no level {level}: this pyramid has {self.n_levels}.")

    def __reduce__(self) -> tuple[Any, ...]:
        return Pyramid, tuple(getattr(self, part.name) for part in fields(self))

    def __repr__(self) -> str:
        counts = [f"{len(self.modules(level)):,}" for level in range(1, self.n_levels + 1)]
        shape = f"modules by level {', '.join(counts)}" if counts else "no modules"
        return f"<Pyramid: {self.network.n_nodes:,} nodes, {shape}>"


_NO_LINKS = pl.DataFrame(
    schema={"level": pl.Int32, "source": pl.String, "target": pl.String}
    | dict.fromkeys(("weight", "observed", "expected"), pl.Float64)
)


def module_ids(numbers: Ints) -> pl.Series:
    """`M1` for module number 0, and so on; null for -1."""
    ids = "M" + pl.Series(np.arange(numbers.max(initial=-1) + 2)).cast(pl.String)
    return ids.scatter(0, None).gather(numbers + 1)


def _number_labels(network: Network, level: Iterable[Hashable] | Mapping[Any, Hashable]) -> Ints:
    if isinstance(level, Mapping):
        positions = network.positions(level.keys())
        if (positions < 0).any():
            stranger = list(level)[int(positions.argmin())]
            raise InputError(f"{stranger!r} has a label but is not a node of the network.")
        numbers = np.full(network.n_nodes, -1, np.int32)
        numbers[positions] = _numbers(list(level.values()))
        return numbers
    labels = level.tolist() if isinstance(level, np.ndarray) else list(level)
    if len(labels) != network.n_nodes:
        raise InputError(
            f"A level has {len(labels)} labels for {network.n_nodes} nodes. Give one per node, "
            "in the order of `network.nodes`, or a mapping from node name to label."
        )
    return _numbers(labels)


def _numbers(labels: Sequence[Hashable]) -> Ints:
    number = {
        label: -1 if _means_no_module(label) else i for i, label in enumerate(dict.fromkeys(labels))
    }
    return np.array([number[label] for label in labels], np.int32)


def _means_no_module(label: Hashable) -> bool:
    if isinstance(label, int | float | np.integer | np.floating):
        return not label >= 0
    return label is None or label == ""
