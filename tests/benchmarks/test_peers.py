import pytest

from benchmarks.peers import PEERS
from netpyramid import InputError, Network, metrics
from tests.strategies import ring_of_cliques

RING = Network.from_links(
    *([f"n{end}" for end in ends] for ends in zip(*ring_of_cliques(5, 8), strict=True))
)
CLIQUES = [[f"n{8 * clique + member}" for member in range(8)] for clique in range(5)]


@pytest.mark.parametrize("name", ["infomap", "louvain", "leiden", "plm", "mcl"])
def test_a_peer_names_the_members_of_plain_modules(name):
    if not PEERS[name].present:
        pytest.skip(f"{PEERS[name].title} is absent")
    assert metrics.tree_f(PEERS[name].find(RING).modules, CLIQUES, RING) == 1


def test_overlapping_modules_are_scored_as_member_lists():
    found = [CLIQUES[0], CLIQUES[0][:4] + CLIQUES[1][:4]]
    assert metrics.recovery(found, CLIQUES, RING) == pytest.approx((1 + 4 / 12) / 5)
    with pytest.raises(InputError, match="network"):
        metrics.recovery(found, CLIQUES)
