"""How many nodes each found group shares with each gold group."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from netpyramid._arrays import Floats, Ints, offsets
from netpyramid.errors import InputError
from netpyramid.network import Network
from netpyramid.pyramid import Pyramid

Groups = Pyramid | Mapping[Any, Collection[Any]] | Iterable[Collection[Any]]

SMALLEST_GROUP = 3


class Intersections(NamedTuple):
    """The pairs of a found and a gold group that share `counts` nodes."""

    found: Ints
    gold: Ints
    counts: Ints
    found_sizes: Ints
    gold_sizes: Ints

    @classmethod
    def of(cls, found: Any, gold: Any) -> "Intersections":
        shared = (found @ gold.T).tocoo()
        sizes = [np.diff(side.indptr).astype(np.int64) for side in (found, gold)]
        return cls(shared.row, shared.col, shared.data.astype(np.int64), *sizes)

    def jaccard(self) -> Floats:
        unions = self.found_sizes[self.found] + self.gold_sizes[self.gold] - self.counts
        return np.asarray(self.counts / unions)

    def best_for_gold(self) -> Floats:
        best = np.zeros(len(self.gold_sizes))
        np.maximum.at(best, self.gold, self.jaccard())
        return best


def intersections(found: Groups, gold: Groups, network: Network | None) -> Intersections:
    """Between the groups that count: distinct, of at least three nodes and fewer than all."""
    if network is None:
        if not isinstance(found, Pyramid):
            raise InputError("To score member lists, give their network too.")
        network = found.network
    return Intersections.of(*(_scorable(member_matrix(network, side)) for side in (found, gold)))


def member_matrix(network: Network, groups: Groups) -> Any:
    """Groups × the network's nodes. Members that are not in the network are left out."""
    if isinstance(groups, Pyramid):
        own = groups.member_matrix()
        starts, nodes = own.indptr, network.positions(groups.network.names)[own.indices]
    else:
        lists = groups.values() if isinstance(groups, Mapping) else groups
        sets = [set(map(str, members)) for members in lists]
        starts = offsets(np.array([len(members) for members in sets], np.int64))
        nodes = network.positions(name for members in sets for name in members)
    rows, present = np.repeat(np.arange(len(starts) - 1), np.diff(starts)), nodes >= 0
    entries = (np.ones(present.sum(), np.int32), (rows[present], nodes[present]))
    return sparse.csr_array(entries, (len(starts) - 1, network.n_nodes))


def _scorable(members: Any) -> Any:
    distinct = {
        nodes.tobytes(): row
        for row, nodes in enumerate(np.split(members.indices, members.indptr[1:-1]))
        if SMALLEST_GROUP <= len(nodes) < members.shape[1]
    }
    return members[np.array(list(distinct.values()), np.int64)]
