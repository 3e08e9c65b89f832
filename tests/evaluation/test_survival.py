from concurrent.futures import ThreadPoolExecutor

import pytest
from polars.testing import assert_frame_equal
from scipy.sparse.csgraph import connected_components

from netpyramid import InputError, Network, Pyramid, build, evaluation, generators, load
from netpyramid.adjacency import to_matrix
from tests.strategies import ring_of_cliques


def components(network):
    return Pyramid.from_labels(network, [connected_components(to_matrix(network.adjacency))[1]])


def test_a_clique_survives_and_a_chain_breaks():
    clique = ring_of_cliques(1, 10)
    chain = [(node, node + 1) for node in range(10, 40)]
    network = Network.from_links(*zip(*clique, *chain, strict=True))
    table = evaluation.stability(network, components, n=30, drop=0.2)
    (chain_score, clique_score), sizes = table["stability"], table["size"].to_list()
    assert sizes == [31, 10]
    assert clique_score == 1
    assert 0.2 < chain_score < 0.6


def test_each_replicate_drops_the_share_asked_for():
    network, seen = generators.noise(50, 200), []

    def counting(network):
        seen.append(network.n_links)
        return components(network)

    evaluation.stability(network, counting, n=3, drop=0.25, threads=1)
    assert seen == [network.n_links] + 3 * [network.n_links - round(network.n_links / 4)]


def test_the_executor_and_threads_change_nothing():
    pyramid = build(generators.planted(6, 15, 0.4, 0.05).network, "pyramabs")
    with ThreadPoolExecutor(3) as pool:
        pooled = evaluation.stability(pyramid, n=5, executor=pool)
    assert_frame_equal(pooled, evaluation.stability(pyramid, n=5, threads=1), check_exact=True)
    assert not pooled.equals(evaluation.stability(pyramid, n=5, seed=1))


def test_an_imported_pyramid_needs_its_method():
    with pytest.raises(InputError, match="pass `method`"):
        evaluation.stability(generators.nested())


def test_the_command_adds_its_table_and_sentence(cli, tmp_path):
    cli("demo", "-o", tmp_path, "--no-report")
    assert cli("stability", tmp_path, "--replicates", 2)[0] == 0
    assert load(tmp_path).tables["stability"]["stability"].mean() > 0.95
    assert (tmp_path / "stability.tsv").read_text().startswith("module\tsize\tstability")
    assert "2 replicates" in (tmp_path / "methods.md").read_text()
