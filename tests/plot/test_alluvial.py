import numpy as np

from netpyramid import plot
from netpyramid.plot import ribbons
from tests.histories import history


def test_ribbons_fill_their_blocks_and_partners_are_neighbours():
    made = history(["aaaabbbccc", "aaaabbbaaa", "aaa.bbbccc"])
    table = ribbons.flows(made)
    order = ribbons.lane_order(made, table)
    assert order.tolist() == [0, 2, 1]
    rows = np.column_stack(ribbons.ribbons(made, table, order)).tolist()
    assert [0, 1, 0, 0, 4, -2, 2, -3.5, 0.5] in rows
    assert [0, 1, 2, 0, 3, -1.5, 1.5, 0.5, 3.5] in rows
    assert [1, 2, 0, 0, 3, -3.5, 0.5, -1.5, 1.5] in rows


def test_the_figure_shows_the_most_prominent_tracks():
    made = history(["aabbbbccc", "aabbbbccc"], names=("small", "$x^$", None))
    texts = [text.get_text() for text in plot.alluvial(made, most=2).axes[0].texts]
    assert texts[:4] == ["0", "1", "T2 $x^$", "T3"]
    assert "2 most prominent of 3" in texts[4]
