"""Small networks for tests."""

from itertools import combinations

from hypothesis import strategies as st

from netpyramid import Network

WEIGHTS = st.one_of(st.integers(1, 4).map(float), st.floats(0.01, 10))


@st.composite
def networks(draw, max_nodes=14, directed=False, weighted=True):
    n = draw(st.integers(2, max_nodes))
    node = st.integers(0, n - 1)
    rows = draw(st.lists(st.tuples(node, node, WEIGHTS), min_size=n, max_size=4 * n))
    sources, targets, weights = zip(*rows, strict=True)
    return Network.from_indices(
        n, sources, targets, weights if weighted else None, directed=directed
    )


def ring_of_cliques(count, size):
    """Rows of `count` cliques, each linked to the next by one link."""
    rows = [
        (clique * size + a, clique * size + b)
        for clique in range(count)
        for a, b in combinations(range(size), 2)
    ]
    return rows + [(c * size, (c + 1) % count * size + 1) for c in range(count)]
