from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from polars.testing import assert_frame_equal
from scipy.sparse.csgraph import connected_components

from benchmarks import calibration, inputs
from netpyramid import InputError, Network, build, generators, metrics
from netpyramid.adjacency import to_matrix
from tests.strategies import networks, ring_of_cliques


def from_rows(rows, **options):
    return Network.from_links(*zip(*rows, strict=True), **options)


def from_text(text):
    return from_rows(row.split() for row in text.split(";"))


def member_sets(pyramid):
    return {frozenset(pyramid.members(module)) for module in pyramid.modules()["module"]}


def small_cliques(seed):
    """Small cliques, with weights, in noise with hubs: blocks do not explain them."""
    network, groups = calibration.in_noise(seed, count=150, sizes=range(3, 6), density=1, skew=0.5)
    sources, targets, _ = network.pairs()
    weights = np.random.default_rng(0).integers(6, 10, len(sources)) / 10
    return Network.from_indices(network.n_nodes, sources, targets, weights), groups


@pytest.fixture(scope="module")
def complexes():
    return small_cliques(3)


@pytest.mark.parametrize("degrees", [(1, 2, 3.5, 8), (2, 2, 4, 8)])
def test_a_planted_hierarchy_is_recovered_level_for_level(degrees):
    truth = generators.nested(degrees, seed=21)
    found = build(truth.network)
    assert found.n_levels == 3
    assert metrics.tree_f(found, truth) > 0.99
    assert (found.q_values <= 0.05).all()


def test_siblings_too_weak_alone_are_found_together():
    truth = generators.nested((2, 3, 4.5, 6.5), seed=22)
    assert metrics.tree_f(build(truth.network), truth) > 0.9


def test_large_sparse_blocks_are_found():
    truth = generators.planted(2, 500, 0.03, 0.01, seed=23)
    assert metrics.tree_f(build(truth.network), truth) > 0.9


def test_branches_may_differ_in_depth():
    deep = generators.nested((1.5, 4, 9), branching=(2, 4), seed=1).network.links().rows()
    flat = generators.planted(2, 40, 0.35, 0.03, seed=1).network.links().rows()
    rows = [(a, b) for a, b, _ in deep] + [(f"x{a}", f"x{b}") for a, b, _ in flat]
    sizes = build(from_rows(rows)).sizes.tolist()
    assert (sizes.count(40), sizes.count(10)) == (4, 8)


def test_a_ring_of_cliques_is_not_paired_up():
    assert build(from_rows(ring_of_cliques(600, 5))).sizes.tolist() == [5] * 600


def test_small_complexes_are_found_as_cores():
    """A false discovery rate is an expectation, so the counts of several networks are added."""
    tallies = []
    for network, groups in map(small_cliques, range(3, 7)):
        found = build(network)
        assert found.provenance["cores"]
        tallies.append(calibration.tally(found, groups))
    modules, false, planted, recovered = np.sum(tallies, axis=0)
    assert recovered > planted / 2
    assert false <= 0.05 * modules


def test_cliques_that_blocks_leave_outside_switch_cores_on():
    network, groups = calibration.SETTINGS["noise + 300 cliques of 3–6"](104)
    found = build(network)
    assert found.provenance["cores"]
    assert calibration.tally(found, groups)[3] > 200


@pytest.mark.parametrize(
    "name",
    [
        "noise",
        "noise with hubs",
        "noise with hubs and log-normal weights",
        "noise with weights scaled by node",
        "complete, uniform weights",
        "complete, weights scaled by node",
    ],
)
def test_noise_gives_the_root_alone(name):
    found = build(calibration.SETTINGS[name](101)[0])
    assert found.membership().columns == ["node"]
    assert "stands out from chance" in found.provenance["notes"][0]


def test_modules_in_noise_leave_the_other_nodes_out():
    network, groups = calibration.in_noise(102, count=10, density=0.8)
    found = build(network)
    assert calibration.tally(found, groups) == (10, 0, 10, 10)
    assert (found.labels[-1] < 0).mean() > 0.9


def test_modules_follow_the_weights():
    a, b = np.triu_indices(36, 1)
    for groups in (np.arange(36) // 9, np.arange(36) % 3):
        network = Network.from_indices(36, a, b, np.where(groups[a] == groups[b], 5, 1))
        assert metrics.ami(build(network), groups) == 1


def test_row_order_weight_unit_and_threads_change_nothing(complexes):
    network, _ = complexes
    rows = network.links().sample(fraction=1, shuffle=True, seed=1)
    other = Network.from_links(
        rows["target"], rows["source"], rows["weight"] * 731, nodes=network.nodes
    )
    first, second = build(network, threads=1), build(other, threads=3)
    for table in ("membership", "modules", "overlaps"):
        assert_frame_equal(getattr(first, table)(), getattr(second, table)(), check_exact=True)


def test_the_cut_and_the_sizes_only_filter(complexes):
    network, _ = complexes
    everything = build(network, fdr=1)
    table = everything.modules()
    for options in ({"fdr": 0.05}, {"fdr": 0.01}, {"fdr": 0.05, "min_size": 5, "max_size": 6}):
        sized = table["size"].is_between(options.get("min_size", 2), options.get("max_size", 9999))
        passing = table.filter((table["q_value"] <= options["fdr"]) & sized)["module"]
        assert 0 < len(passing) < len(table)
        assert member_sets(build(network, **options)) == {
            frozenset(everything.members(module)) for module in passing
        }


def test_two_triangles_show_only_when_all_is_kept():
    network = from_text("A B; B C; A C; D E; E F; D F; C D")
    assert not build(network).n_modules
    assert member_sets(build(network, fdr=1)) == {frozenset("ABC"), frozenset("DEF")}


@pytest.mark.parametrize(("size", "fdr"), [(3, 1), (6, 0.05)])
def test_the_knot_of_a_bow_tie_is_on_one_side_and_overlaps_the_other(size, fdr):
    wings = [["X", *(f"{side}{i}" for i in range(size - 1))] for side in "ab"]
    found = build(from_rows(pair for wing in wings for pair in combinations(wing, 2)), fdr=fdr)
    assert found.sizes.tolist() == [size, size - 1]
    assert "X" in found.members("M1")
    assert found.overlaps().rows() == [("X", "M2", 1.0)]


@given(networks(max_nodes=24))
def test_no_module_spans_two_components(network):
    found = build(network, fdr=1, threads=1)
    _, component = connected_components(to_matrix(network.adjacency))
    for members in member_sets(found):
        assert len(set(component[network.positions(members)])) == 1
    assert ((found.q_values >= 0) & (found.q_values <= 1)).all()


def test_a_ring_of_near_ties_ends():
    rows = [(i, (i + 1) % 200, 1 + 1e-15 * (i % 2)) for i in range(200)]
    assert not build(from_rows(rows)).n_modules


def test_the_notes_say_how_direction_and_layers_were_combined():
    layer = from_rows(ring_of_cliques(4, 6), directed=True)
    found = build(Network.from_layers({"a": layer, "b": layer}))
    assert found.sizes.tolist() == [6] * 4
    assert [note.split()[2] for note in found.provenance["notes"]] == ["direction:", "were"]


@pytest.mark.parametrize("options", [{"fdr": 2}, {"min_size": 9, "max_size": 4}, {"size": 3}])
def test_bad_options_are_refused(options):
    with pytest.raises(InputError):
        build(from_text("A B"), **options)


def test_yeast_complexes_are_recovered_under_a_narrow_top(data):
    found = build(inputs.yeast("Gavin"))
    assert metrics.recovery(found, inputs.yeast_complexes()) > 0.65
    assert len(found.modules(found.n_levels)) < 40
