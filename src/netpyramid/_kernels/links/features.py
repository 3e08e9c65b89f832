"""What the neighbourhood of v says about a link to u, with any link between them left out.

Every quantity is what it would be in the network without that link. So a known link looks
exactly as it would if it were missing, and all known links can serve as examples at once.
"""

from typing import NamedTuple

import numpy as np

from netpyramid._arrays import Floats, Ints
from netpyramid._jit import kernel
from netpyramid._kernels.links.walks import Links

COUNT = 19


class Surroundings(NamedTuple):
    links: Links
    nodes: Floats
    """Per node: 1 / degree, 1 / strength, 1 / norm of its weights, and 1 if walks pass it."""
    triangles: Floats
    """Per stored link, the partners that its ends share and that walks pass."""


@kernel
def count_triangles(links: Links, passed: Floats, start: int, stop: int, out: Floats) -> None:
    """Fill in `Surroundings.triangles` for the links of these rows."""
    indptr, indices, _ = links
    shared = np.zeros(len(passed), np.int32)
    for u in range(start, stop):
        for link in range(indptr[u], indptr[u + 1]):
            shared[indices[link]] = 0
        for link in range(indptr[u], indptr[u + 1]):
            a = indices[link]
            if passed[a]:
                for onward in range(np.uint64(indptr[a]), np.uint64(indptr[a + 1])):
                    shared[np.uint32(indices[onward])] += 1
        for link in range(indptr[u], indptr[u + 1]):
            out[link] = shared[indices[link]]


@kernel
def describe(around: Surroundings, us: Ints, vs: Ints, rows: Ints, out: Floats) -> None:
    """Write the features of each v for its u to a row of `out`. Equal u must be adjacent."""
    indptr, indices, weights = around.links
    nodes = around.nodes
    # From u to each node: the link's weight, then two-step walks counted, weighted and allocated.
    reach = np.zeros((len(nodes), 4))
    reached, count = np.zeros(len(nodes) + 1, np.int32), 0
    for pair in range(len(us)):
        u = us[pair]
        if pair == 0 or u != us[pair - 1]:
            for i in range(count):
                for column in range(4):
                    reach[reached[i], column] = 0
            count = 0
            for link in range(indptr[u], indptr[u + 1]):
                reached[count], reach[indices[link], 0] = indices[link], weights[link]
                count += 1
            for link in range(indptr[u], indptr[u + 1]):
                a, first = indices[link], weights[link]
                if nodes[a, 3]:
                    share = first * nodes[a, 1]
                    for onward in range(np.uint64(indptr[a]), np.uint64(indptr[a + 1])):
                        b = np.uint32(indices[onward])
                        reached[np.uint32(count)] = b
                        count += reach[b, 0] + reach[b, 1] == 0
                        reach[b, 1] += 1
                        reach[b, 2] += first * weights[onward]
                        reach[b, 3] += share * weights[onward]
        _describe_one(around, reach, u, vs[pair], out[rows[pair]])


@kernel
def _describe_one(around: Surroundings, reach: Floats, u: int, v: int, out: Floats) -> None:
    indptr, indices, weights = around.links
    nodes, own = around.nodes, reach[v, 0]
    # If u and v are linked, walks from u ran through v, and u closed triangles on v's links.
    via_v, via_u = (nodes[v, 3], nodes[u, 3]) if own else (0.0, 0.0)
    own_walk, own_share = via_v * own, via_v * own * nodes[v, 1]
    per_norm = 1 / np.sqrt(max(1 / nodes[u, 2] ** 2 - own**2, 1e-12))
    degree = strength = squares = clustering = cohesion = smallness = 0.0
    shared = allocation = weighted_allocation = product = shared_likeness = community = 0.0
    likeness = likeness2 = likeness4 = three_step = cover = best_cover = cycles = 0.0
    for link in range(np.uint64(indptr[v]), np.uint64(indptr[v + 1])):
        b, weight = np.uint32(indices[link]), weights[link]
        if b == u:
            continue
        per_degree, per_strength = nodes[b, 0], nodes[b, 1]
        direct, common, triangles = reach[b, 0], reach[b, 1] - via_v, around.triangles[link]
        cosine = (reach[b, 2] - own_walk * weight) * per_norm * nodes[b, 2] if common else 0.0
        if direct:
            triangles -= via_u
            shared += 1
            allocation += per_degree
            weighted_allocation += direct * weight * per_strength
            product += direct * weight
            shared_likeness += cosine * weight
            community += common * triangles * per_degree**2
        degree += 1
        strength += weight
        squares += weight**2
        clustering += triangles
        cohesion += triangles**2 * per_degree
        smallness += per_degree
        if common:
            likeness += cosine * weight
            likeness2 += cosine**2 * weight
            likeness4 += cosine**4 * weight
            three_step += (reach[b, 3] - own_share * weight) * weight * per_strength
            cover += (common * per_degree) ** 2
            best_cover = max(best_cover, common * per_degree)
            cycles += common * (common - 1) * per_degree
    partners = max(degree, 1.0)
    out[0], out[1], out[2] = degree, strength, squares
    out[3], out[4], out[5] = clustering / partners**2, cohesion / partners, smallness
    out[6], out[7], out[8], out[9] = shared, allocation, weighted_allocation, product
    out[10], out[11] = shared_likeness, community
    out[12], out[13], out[14], out[15] = likeness, likeness2, likeness4, three_step
    out[16], out[17], out[18] = cover, best_cover, cycles
