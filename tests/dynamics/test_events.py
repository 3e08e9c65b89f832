import pytest

from netpyramid import InputError
from netpyramid.dynamics import name_tracks
from netpyramid.enrichment import Annotations
from tests.histories import history


@pytest.mark.parametrize(
    ("rows", "events"),
    [
        (["aaabbb", "aaabbb"], []),
        (["aaa...", "aaabbb"], [(1, "birth", None, "T2", None, 3)]),
        (["aaabbb", "aaa..."], [(1, "death", "T2", None, None, 3)]),
        (["aaabbb", "aaa   "], [(1, "death", "T2", None, None, 3)]),
        (["aaabbb", "aaaaaa"], [(1, "merge", "T2", "T1", None, 3)]),
        (["aaaaaa", "aaabbb"], [(1, "split", "T1", "T2", None, 3)]),
        (["aaabbb", "aabbbb"], [(1, "move", "T1", "T2", "2", 1)]),
        (["aaabbb", "aa.bbb"], [(1, "move", "T1", None, "2", 1)]),
        (["aaabbb", "aa bbb", "aaabbb"], []),
        (["aaabbb", "aa bbb", "aabbbb"], [(2, "move", "T1", "T2", "2", 1)]),
        (["aaaaaa", "aaabb ", "aaabbb"], [(1, "split", "T1", "T2", None, 2)]),
        (["aaabbb", "      ", "aaaaaa"], [(2, "merge", "T2", "T1", None, 3)]),
        (
            ["aaabbb", "aaa...", "aaabbb"],
            [(1, "pause", "T2", None, None, 3), (2, "resume", None, "T2", None, 3)],
        ),
        (
            ["aaabbb", "cccccc"],
            [
                (1, "merge", "T1", "T3", None, 3),
                (1, "merge", "T2", "T3", None, 3),
                (1, "birth", None, "T3", None, 6),
            ],
        ),
    ],
)
def test_events(rows, events):
    assert history(rows).events().rows() == events


def test_tables():
    made = history(["aaa.. ", "aabbb.", "..bb.."])
    assert made.summary().rows() == [("T1", None, 0, 1, 2, 2.5, 3), ("T2", None, 1, 2, 2, 2.5, 3)]
    assert made.path("2").rows() == [(0, "2", "T1"), (1, "2", "T2"), (2, "2", "T2")]
    assert made.tracks().filter(node="5").rows() == [(1, "5", None), (2, "5", None)]
    assert made.time_points()["tracks"].to_list() == [1, 2, 1]
    with pytest.raises(InputError, match="No snapshot has the node 'x'"):
        made.path("x")


def test_tracks_that_share_members_are_each_named_by_their_usual_ones():
    rest = "." * 30
    made = history(["aaaaaa...." + rest] * 3 + ["aaaaaaa..." + rest, "....bbbbbb" + rest])
    sets = {"early": range(6), "late": range(4, 10), "other": range(20, 30)}
    named = name_tracks(made, Annotations.from_sets(sets))
    assert named.names == ("early", "late")
    rows = named.enrichment.select("track", "name", "overlap", "track_size").rows()
    assert rows == [("T1", "early", 6, 6), ("T2", "late", 6, 6)]
    assert named.pyramid(4).names == ("T2 late",)
