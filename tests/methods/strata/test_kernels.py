"""Each of Strata's kernels against a slow, obvious twin on a dense matrix."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from netpyramid import generators
from netpyramid._kernels import moving, placing
from netpyramid._kernels.draws import draw
from netpyramid._run import sharing
from netpyramid.methods.strata import cores, decoys, overlap, passes, potts
from netpyramid.methods.strata.family import Family, Level
from tests.strategies import networks


@st.composite
def labelled(draw):
    """Links, their graph, its dense matrix and a partition."""
    network = draw(networks())
    sources, targets, weights = network.pairs()
    links = decoys.LinkList(sources, targets, weights.astype(np.float32))
    n = network.n_nodes
    labels = np.array(draw(st.lists(st.integers(0, 3), min_size=n, max_size=n)), np.int32)
    matrix = np.zeros((n, n))
    matrix[sources, targets] = matrix[targets, sources] = links.weights
    return links, links.graph(n), matrix, potts.compact(labels)


def dense(graph):
    n = len(graph.indptr) - 1
    return sparse.csr_array((graph.weights, graph.indices, graph.indptr), (n, n)).toarray()


def same(labels):
    return labels[:, None] == labels


def objective(matrix, mass, labels):
    pairs = combinations(range(len(labels)), 2)
    return sum(matrix[a, b] - mass[a] * mass[b] for a, b in pairs if labels[a] == labels[b])


@given(labelled())
def test_passes_equal_matrix_algebra(case):
    _, graph, matrix, labels = case
    members = np.eye(labels.max() + 1)[labels]
    between = members.T @ matrix @ members
    np.fill_diagonal(between, 0)
    assert np.array_equal(dense(graph), matrix)
    assert np.allclose(passes.sums(labels, matrix[0]), matrix[0] @ members)
    assert np.allclose(passes.strengths(graph), matrix.sum(axis=1))
    assert np.allclose(passes.weight_inside(graph, labels), (matrix * same(labels)).sum(axis=1))
    assert np.allclose(dense(passes.contract(graph, labels, len(between))), between)


@given(labelled())
def test_cutting_keeps_the_links_inside_labels(case):
    _, graph, matrix, labels = case
    inside, nodes = matrix * same(labels), np.flatnonzero(labels != 1)[::-1].copy()
    cut = passes.within(graph, labels, nodes)
    assert np.array_equal(dense(cut), inside[np.ix_(nodes, nodes)])
    pieces = potts.pieces(graph, labels)
    expected_count, expected = connected_components(inside > 0)
    assert pieces.max() + 1 == expected_count
    assert np.array_equal(same(pieces), same(expected))


@given(labelled())
def test_links_by_class_skip_those_inside_a_unit(case):
    _, graph, matrix, labels = case
    units = potts.singletons(len(labels)) // 2
    links, starts = decoys.links_by_class(graph, labels, labels.max() + 1, units)
    assert np.array_equal(dense(links.graph(len(labels))), matrix * same(labels) * ~same(units))
    assert np.array_equal(labels[links.sources], np.repeat(range(len(starts) - 1), np.diff(starts)))


@given(labelled())
def test_closeness_follows_its_formula(case):
    links, _, matrix, _ = case
    found, strength = cores.closeness(links, len(matrix), 0.15), matrix.sum(axis=1)
    expected = matrix * (matrix @ matrix + 0.15) / np.sqrt(np.outer(strength, strength).clip(1e-30))
    assert np.allclose(dense(found.graph(len(matrix))), expected, rtol=1e-4)


@pytest.mark.parametrize("sweep", ["in_turn", "in_steps"])
@given(labelled())
def test_a_visit_finds_the_best_single_move(sweep, case):
    _, graph, matrix, labels = case
    mass = np.linspace(0.3, 1.2, len(labels))
    for node in range(len(labels)):
        sweeper = potts._Sweeper(graph, mass, labels, np.random.default_rng(0))
        sweeper._order = np.array([node], np.int32)
        sweeper.in_turn(np.empty(0)) if sweep == "in_turn" else sweeper.in_steps()
        moved, totals, sizes, *_ = sweeper.moves
        options = [np.where(np.arange(len(labels)) == node, x, labels) for x in range(5)]
        best = max(objective(matrix, mass, option) for option in options)
        assert objective(matrix, mass, moved) == pytest.approx(best, abs=1e-3)
        assert np.allclose(totals, np.bincount(moved, mass, len(mass)))
        assert np.array_equal(sizes, np.bincount(moved, minlength=len(mass)))


@given(labelled())
def test_polishing_never_lowers_the_objective(case):
    _, graph, matrix, labels = case
    mass = np.linspace(0.3, 1.2, len(labels))
    polished = potts.polish(graph, mass, labels, np.random.default_rng(0))
    assert objective(matrix, mass, polished) >= objective(matrix, mass, labels) - 1e-4
    worth = potts.worth(graph, mass, polished).sum() / 2
    assert worth == pytest.approx(objective(matrix, mass, polished), abs=1e-4)


def test_a_heated_node_follows_the_boltzmann_law():
    ends = np.array([[0, 0, 0], [1, 2, 3]], np.int32)
    graph = decoys.LinkList(*ends, np.array([1, 2, 3], np.float32)).graph(4)
    mass, heat, state = np.full(4, 0.5), np.full(4, 2.0), np.array([7])
    moves = moving.start_moves(potts.singletons(4), mass)
    scratch = moving.Scratch(np.zeros(4, np.float32), np.zeros(4, np.uint32))
    node, no_wishes, seen = np.zeros(1, np.int32), np.empty(0, np.int32), np.zeros(4)
    for _ in range(4000):
        moving.move_nodes(graph, mass, moves, scratch, node, heat, state, no_wishes)
        seen[moves.labels[0]] += 1
    chances = np.exp(np.array([1, 2, 3]) / 2)
    assert seen[1:] / 4000 == pytest.approx(chances / chances.sum(), abs=0.03)


def test_draws_are_the_congruential_sequence():
    state, value = np.array([12345]), 12345
    for _ in range(50):
        value = (value * 6364136223846793005 + 1442695040888963407) % 2**64
        assert draw(state) == ((value >> 12) + 0.5) / 2**52


def test_threads_do_not_change_a_shared_pass(monkeypatch):
    monkeypatch.setattr(potts, "_LARGE", 1)
    monkeypatch.setattr(passes, "_LEAST_SHARE", 1)
    sources, targets, weights = generators.nested().network.pairs()
    graph = decoys.LinkList(sources, targets, weights.astype(np.float32)).graph(640)
    results = []
    for threads in (1, 3):
        with sharing(threads):
            labels, between = potts.merge(graph, np.full(640, 0.4), np.random.default_rng(0))
            inside, order = passes.weight_inside(graph, labels), np.argsort(labels)
            links, _ = decoys.links_by_class(graph, labels, 640, potts.singletons(640))
            cut, pieces = passes.within(graph, labels, order), potts.pieces(graph, labels // 2)
            overlaps = overlap.find_overlaps(graph, labels)
            results.append([labels, *between, inside, *links, *cut, pieces, *overlaps])
    assert 30 < results[0][0].max() < 100
    assert all(map(np.array_equal, *results))


@given(labelled())
def test_rewiring_keeps_degrees_weights_classes_and_units_apart(case):
    _, graph, _, labels = case
    units = potts.singletons(len(labels)) // 2
    links, starts = decoys.links_by_class(graph, labels, labels.max() + 1, units)
    decoy = decoys.rewired(links, starts, units, np.random.default_rng(1))
    assert sorted(np.concatenate(decoy[:2])) == sorted(np.concatenate(links[:2]))
    assert len(set(map(frozenset, zip(*decoy[:2], strict=True)))) == len(links.weights)
    assert (units[decoy.sources] != units[decoy.targets]).all()
    assert np.array_equal(labels[decoy.targets], labels[links.sources])
    for span in map(slice, starts, starts[1:]):
        assert sorted(decoy.weights[span]) == sorted(links.weights[span])


def test_rewiring_reaches_every_matching_about_equally():
    ends = np.arange(6, dtype=np.int32).reshape(2, 3)
    links, random = decoys.LinkList(*ends, np.ones(3, np.float32)), np.random.default_rng(0)
    seen = {}
    for _ in range(3000):
        links = decoys.rewired(links, np.array([0, 3]), potts.singletons(6), random)
        matching = frozenset(map(frozenset, zip(*links[:2], strict=True)))
        seen[matching] = seen.get(matching, 0) + 1
    assert len(seen) == 15
    assert 140 < min(seen.values()) <= max(seen.values()) < 260


@given(labelled())
def test_placing_picks_the_likeliest_home(case):
    _, graph, matrix, homes = case
    random, strength = np.random.default_rng(0), matrix.sum(axis=1)
    paths = {0: [0, 3], 1: [1, 3], 2: [2], 3: [3], 4: []}  # Module 4 is the root.
    inside = np.array([[module in paths[home] for home in homes] for module in range(5)])
    reward, penalty, prior, usual, spread = random.uniform(0.2, 1, (5, 5))
    for node in np.flatnonzero(strength).astype(np.int32):
        parents = np.array([3, 3, 4, 4, 4], np.int32)
        model = placing.Model(
            parents, reward, penalty / 50, prior, usual, spread, inside @ strength
        )
        placed = homes.copy()
        placing.place_nodes(graph, strength, model, placed, np.array([node]), 0.0, np.array([1]))
        pull, others = inside @ matrix[node], inside @ strength - inside[:, node] * strength[node]
        gains = pull * reward - strength[node] * others * penalty / 50
        oddness = np.minimum(((np.log(strength[node]) - usual) / spread) ** 2 / 2, 4)
        scores = {
            h: prior[h] - oddness[h] + gains[paths[h]].sum() for h in paths if pull[h] or h == 4
        }
        assert scores[placed[node]] == pytest.approx(max(scores.values()))


@given(labelled())
def test_the_tree_of_a_family_follows_from_inclusion(case):
    *_, labels = case
    levels = [labels - 1, labels // 2, np.minimum(labels // 2, 1)]
    family = Family.of([Level(level, np.zeros(4)) for level in levels], len(labels))
    sets = [set(np.flatnonzero(row)) for row in family.members.toarray()]

    def holders(members, after=-1):
        return [i for i, other in enumerate(sets) if i > after and members <= other] or [-1]

    homes, parents = family.tree()
    assert homes.tolist() == [holders({node})[0] for node in range(len(labels))]
    assert family.tops().tolist() == [holders({node})[-1] for node in range(len(labels))]
    assert parents.tolist() == [holders(members, i)[0] for i, members in enumerate(sets)]


@given(labelled())
def test_second_homes_are_the_other_labels_with_enough_weight(case):
    _, graph, matrix, labels = case
    labels = labels - 1
    least = np.full(3, 2.5)
    expected = {
        (node, label)
        for node in range(len(labels))
        for label in range(3)
        if label != labels[node]
        and np.count_nonzero(matrix[node, labels == label]) > 1
        and matrix[node, labels == label].sum() >= 2.5
    }
    nodes, modules, _ = placing.second_homes(graph, labels, least, 0, len(labels))
    assert set(zip(nodes, modules, strict=True)) == expected
