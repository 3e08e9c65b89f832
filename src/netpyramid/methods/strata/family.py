"""Modules as plain member sets, any two of them nested or disjoint."""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from netpyramid._arrays import Bools, Floats, Ints, groups, relabel
from netpyramid._kernels.placing import enclosing

TRUSTED = 0.05
"""The search builds on modules with a q-value up to this, whatever cut is applied afterwards."""
SMALLEST = 3
"""Smaller groups are not tested."""
NEAR_COPY = 0.75
"""A module that holds more than this share of its parent is too like it to report both."""


class Level(NamedTuple):
    """Disjoint candidates: a label per node, or -1, and a q-value per label."""

    labels: Ints
    q_values: Floats

    def passing(self, cut: float) -> Ints:
        """The labels, with -1 in place of those whose q-value is over the cut."""
        numbers = np.arange(len(self.q_values))
        return relabel(self.labels, np.where(self.q_values <= cut, numbers, -1))


class Tree(NamedTuple):
    """Per node and per module, the smallest module that contains it, or -1."""

    homes: Ints
    parents: Ints


class Family(NamedTuple):
    """Modules from the smallest up, so that children come before their parents."""

    members: Any
    """Modules × nodes, a SciPy CSR array of ones."""
    q_values: Floats
    main: Bools
    """Whether the module belongs to the division that describes the network best."""

    @classmethod
    def of(
        cls,
        levels: list[Level],
        n: int,
        q_range: tuple[float, float] = (-1, TRUSTED),
        *,
        main: bool = False,
    ) -> "Family":
        """The candidates whose q-values are above the first of `q_range` and up to the second."""
        parts = [cls(sparse.csr_array((0, n), dtype=np.int32), np.empty(0), np.empty(0, bool))]
        for labels, q_values in levels:
            chosen = (q_values > q_range[0]) & (q_values <= q_range[1])
            count = int(chosen.sum())
            starts, nodes = groups(
                relabel(labels, np.where(chosen, np.cumsum(chosen) - 1, -1)), count
            )
            members = sparse.csr_array((np.ones(len(nodes), np.int32), nodes, starts), (count, n))
            parts.append(cls(members, q_values[chosen], np.full(count, main)))
        return parts[0].plus(*parts[1:])

    @property
    def sizes(self) -> Ints:
        return np.asarray(np.diff(self.members.indptr))

    def plus(self, *others: "Family") -> "Family":
        """The union. Of equal sizes, this family's modules stay first."""
        members, q_values, main = zip(self, *others, strict=True)
        both = Family(sparse.vstack(members, "csr"), np.concatenate(q_values), np.concatenate(main))
        order = np.argsort(both.sizes, kind="stable")
        return both.only(order[both.sizes[order] > 1])

    def only(self, chosen: Bools | Ints) -> "Family":
        return Family(self.members[chosen], self.q_values[chosen], self.main[chosen])

    def tree(self) -> Tree:
        starts, nodes = self.members.indptr.astype(np.int64), self.members.indices
        return Tree(*enclosing(starts, nodes.astype(np.int32, copy=False), self.members.shape[1]))

    def tops(self) -> Ints:
        """Per node, the largest module that contains it, or -1."""
        homes, parents = self.tree()
        top = np.where(parents < 0, np.arange(len(parents)), parents)
        while (top != top[top]).any():
            top = top[top]
        return relabel(homes, top)

    def rehomed(self, homes: Ints) -> "Family":
        """The same modules in the same tree, with the nodes in these smallest modules."""
        parents = self.tree().parents
        nodes = np.flatnonzero(homes >= 0)
        rows, columns = [homes[nodes]], [nodes]
        while len(rows[-1]):
            above = parents[rows[-1]]
            columns.append(columns[-1][above >= 0])
            rows.append(above[above >= 0])
        entries = np.concatenate(rows), np.concatenate(columns)
        members = sparse.csr_array(
            (np.ones(len(entries[0]), np.int32), entries), self.members.shape
        )
        return self._replace(members=members).plus()

    def nests(self, others: "Family") -> Bools:
        """Per module of `others`, whether it is new here and cuts across no module."""
        shared = (others.members @ self.members.T).tocoo()
        inner, outer = (
            shared.data == others.sizes[shared.row],
            shared.data == self.sizes[shared.col],
        )
        return ~np.isin(np.arange(len(others.q_values)), shared.row[inner == outer])

    def without_near_copies(self) -> "Family":
        """Drop each parent that adds few nodes to one of its children."""
        parents, sizes, main = self.tree().parents, self.sizes, self.main.copy()
        kept = np.ones(len(sizes), bool)
        while True:
            children = np.flatnonzero(kept & (parents >= 0))
            above = parents[children]
            copying = sizes[children] > NEAR_COPY * sizes[above]
            # In a chain of near copies, the first parent to go may clear the one above it.
            copying &= ~np.isin(children, above[copying])
            if not copying.any():
                return self._replace(main=main).only(kept)
            main[children[copying]] |= main[above[copying]]
            kept[above[copying]] = False
            while (orphans := (parents >= 0) & ~kept[parents]).any():
                parents[orphans] = parents[parents[orphans]]

    def levels(self) -> Ints:
        """Levels × nodes: modules as low as they can stand, the main division on one level."""
        parents = self.tree().parents
        children = np.flatnonzero(parents >= 0)

        def raised(levels: Ints) -> Ints:
            while (levels[children] >= levels[parents[children]]).any():
                np.maximum.at(levels, parents[children], levels[children] + 1)
            return levels

        levels = raised(np.zeros(len(parents), np.int64))
        over_main = parents[self.main & (parents >= 0)]
        levels[over_main] = levels[over_main].clip(levels[self.main].max(initial=0) + 1)
        levels = raised(levels)
        labels = np.full((levels.max(initial=-1) + 1, self.members.shape[1]), -1, np.int32)
        modules = np.repeat(np.arange(len(parents)), self.sizes)
        labels[levels[modules], self.members.indices] = modules
        return labels
