import datetime
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from benchmarks.dynamics import ami, changes, track_events
from netpyramid import InputError, Network, build
from netpyramid.dynamics import track
from netpyramid.dynamics.coupling import Series
from netpyramid.dynamics.levels import track_modules
from netpyramid.generators import drifting, lasting_noise, nested, planted, scripted

APART = np.arange(60) // 12
JOINED, LOOSE = APART.clip(1), np.where(APART == 0, -1, APART)
REDRAWN = np.arange(60) % 5
EMPTY = Network.from_links([], [])


def series(*groups, seed=0):
    return scripted(groups, 0.6, 0.02, seed=seed)


def test_drifting_groups_are_followed_with_nothing_set():
    snapshots, groups = drifting(seed=7)
    history = track(snapshots, threads=1)
    assert ami(history.labels, groups) >= 0.95
    for pyramid, labels in zip(history.pyramids, history.labels, strict=True):
        assert track_modules(pyramid, labels)[0].tolist() == sorted(set(labels) - {-1})


@pytest.mark.parametrize(
    ("groups", "events"),
    [
        ([APART] * 3 + [JOINED] * 3, [(3, "merge")]),
        ([JOINED] * 3 + [APART] * 3, [(3, "split")]),
        ([APART] * 3 + [REDRAWN] * 3, [(3, "birth")] * 5 + [(3, "death")] * 5),
        ([APART] * 2 + [JOINED] + [APART] * 2, [(2, "merge"), (3, "split")]),
        ([APART] * 2 + [LOOSE] + [APART] * 2, [(2, "pause"), (3, "resume")]),
    ],
)
def test_changes_keep_their_time_under_a_wide_kernel(groups, events):
    assert track_events(track(series(*groups), bandwidth=3, threads=1)) == events


@pytest.mark.parametrize(("chance", "events"), [(0.8, ["merge"]), (0.3, ["death", "death"])])
def test_two_modules_that_become_the_whole_network_merge_if_it_is_as_dense(chance, events):
    snapshots = scripted([np.arange(24) // 12] * 2, 0.8, 0.02) + scripted([[0] * 24] * 2, chance, 0)
    assert track_events(track(snapshots, threads=1)) == [(2, event) for event in events]


def test_chance_links_among_its_future_members_do_not_start_a_module_early():
    groups, events = changes(103)["birth"]
    assert track_events(track(scripted(groups, 0.3, 0.01, seed=103), threads=1)) == events


def test_a_node_that_rewires_among_lasting_links_moves_at_that_time():
    before = series(APART)[0]
    sources, targets, _ = before.pairs()
    kept = sources != 0
    after = Network.from_indices(60, [*sources[kept], *[0] * 7], [*targets[kept], *range(50, 57)])
    (event,) = track([before] * 3 + [after], threads=1).events().rows(named=True)
    assert (event["time"], event["event"], event["node"]) == (3, "move", "0")


def test_identical_snapshots_in_another_row_order_give_no_event():
    links = nested((2, 3, 6), branching=(3, 3), seed=1).network.links()
    links = links.with_columns(weight=np.random.default_rng(0).random(len(links)))
    shuffled = [links.sample(fraction=1, shuffle=True, seed=seed) for seed in range(4)]
    history = track([Network.from_links(*rows) for rows in shuffled], times=[0, 1, 3, 9], threads=1)
    assert history.n_tracks > 2
    assert history.events().is_empty()


@pytest.mark.parametrize("method", ["strata", "dhac"])
@pytest.mark.parametrize("renewed", [1, 0.1])
def test_noise_gives_no_tracks_however_slowly_it_changes(method, renewed):
    history = track(lasting_noise(100, 300, 6, renewed=renewed), method, bandwidth=2, threads=1)
    assert history.n_tracks == 0
    assert history.events().is_empty()
    assert history.summary().is_empty()


def test_with_zero_bandwidth_dhac_is_static_bayesian_hac():
    snapshots = [*series(APART, JOINED), planted(3, 9, 0.8, 0.05).network]
    history = track(snapshots, "dhac", bandwidth=0)
    for snapshot, pyramid in zip(snapshots, history.pyramids, strict=True):
        static = build(snapshot, "hac", likelihood="bayes")
        assert np.array_equal(pyramid.labels, static.labels)
        assert np.array_equal(pyramid.merge_tree, static.merge_tree)


def test_dhac_finds_groups_that_are_faint_in_each_snapshot():
    snapshots, groups = drifting(120, 6, 6, seed=7)
    assert ami(track(snapshots, "dhac", bandwidth=2, threads=1).labels, groups) >= 0.9


def test_dhac_reports_a_merge():
    snapshots = scripted([APART, APART, JOINED, JOINED], 0.9, 0.02)
    assert track_events(track(snapshots, "dhac")) == [(2, "merge")]


def test_neither_threads_nor_an_executor_change_the_answer():
    class Shipping(ThreadPoolExecutor):
        def map(self, work, items):
            return super().map(*pickle.loads(pickle.dumps((work, items))))

    snapshots = drifting(60, 4, 3, inside=0.3, between=0.03).snapshots
    with Shipping(2) as pool:
        first, second = track(snapshots, threads=1), track(snapshots, threads=2, executor=pool)
    assert first.n_tracks
    assert first.tracks().equals(second.tracks())
    assert np.array_equal(first.bandwidths, second.bandwidths)


def test_tracks_outlast_empty_snapshots_and_absent_nodes():
    first, second, third = series(APART, APART, APART)
    days = [datetime.date(2024, 1, day) for day in (1, 2, 3, 9, 10)]
    snapshots = [
        first,
        EMPTY,
        second.on_nodes(range(18, 60)),
        third,
        Network.from_indices(3, [], []),
    ]
    history = track(dict(reversed(list(zip(days, snapshots, strict=True)))), threads=1)
    assert np.array_equal(history.labels[0], history.labels[3])
    assert track_events(history) == [(days[2], "pause"), (days[3], "resume")]
    assert history.time_points()["tracks"].to_list() == [5, 0, 4, 5, 0]
    assert [pyramid.network for pyramid in history.pyramids] == snapshots
    assert track([EMPTY, EMPTY]).tracks().is_empty()


def test_a_pair_weighs_its_mean_over_the_snapshots_that_hold_both_nodes():
    snapshots = [
        Network.from_indices(3, *ends) for ends in ([[0, 1], [1, 2]], [[0], [1]], [[0], [2]])
    ]
    present = np.array([[1, 1, 1], [1, 1, 0], [1, 1, 1]], bool)
    coupled = Series(snapshots, np.array([0.0, 1, 3]), present).window(0, 2).network()
    near, far = np.exp([-0.5, -1.5])
    expected = [(1 + near) / (1 + near + far), far / (1 + far), 1 / (1 + far)]
    assert coupled.pairs()[2] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"snapshots": []}, "one or more Networks"),
        ({"snapshots": ["a.tsv"]}, "read_network"),
        ({"snapshots": [EMPTY] * 2001}, "over the limit"),
        ({"method": "hac"}, "Choose from strata, dhac"),
        ({"bandwidth": float("nan")}, "bandwidth"),
        ({"times": [1]}, "1 times for 2 snapshots"),
        ({"times": [1, 1]}, "Two snapshots have the time 1"),
        ({"times": ["a", "b"]}, "numbers"),
        ({"times": [0, None]}, "numbers"),
    ],
)
def test_bad_input(options, message):
    with pytest.raises(InputError, match=message):
        track(**{"snapshots": [EMPTY, EMPTY]} | options)
