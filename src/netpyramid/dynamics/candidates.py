"""From a method's pyramid at each time to the modules worth following."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from netpyramid._arrays import Bools, Floats, Ints
from netpyramid.dynamics.coupling import Window
from netpyramid.dynamics.fit import PRICE, Links, best_cut, compact, gains
from netpyramid.network import Network
from netpyramid.pyramid import Pyramid

FDR = 0.05


class Found(NamedTuple):
    """What a method found in a window. Labels are for all nodes of the series."""

    pyramid: Pyramid
    """Its network has the nodes of the time point, and no links."""
    labels: Ints
    """The modules that best explain the coupled network."""
    sharp: Ints
    """The modules that best explain the time point's own snapshot."""
    doubt: float
    """The chance of a finding as sure as the surest here, in a network without modules."""


def find(method: str, seed: int, task: tuple[Window, Links]) -> Found:
    """Run a method on a window, given the links of the time point's own snapshot."""
    window, own = task
    pyramid = window.pyramid(method, seed)
    gain = gains(pyramid, Links.of(pyramid.network))
    if pyramid.q_values is None:
        sure, doubt = _pay_their_way(pyramid, gain), 0.0
    else:
        sure, doubt = np.ones(len(gain), bool), float(pyramid.q_values.min(initial=1))
    place = np.cumsum(window.chosen) - 1
    own = Links(place[own.sources], place[own.targets], own.weights, own.strengths[window.chosen])
    labels, sharp = (
        _on_all_nodes(window, best_cut(pyramid, sure * (values - PRICE)))
        for values in (gain, gains(pyramid, own))
    )
    bare = replace(pyramid, network=Network.from_indices(pyramid.network.names, [], []))
    return Found(bare, labels, sharp, doubt)


def find_roughly(method: str, seed: int, window: Window) -> tuple[Ints, Floats]:
    """Labels, and per module the share of link ends that stay inside in the coupled network.

    This is for modules that other evidence will judge, so each method skips its costly part.
    """
    from netpyramid.dynamics.sketching import sketch  # Loads Numba.

    if method == "strata":
        network = window.network()
        links, found = Links.of(network), sketch(network, seed)
    else:
        pyramid = window.agglomerated(["ml"])
        links = Links.of(pyramid.network)
        gain = gains(pyramid, links)
        found = best_cut(pyramid, _pay_their_way(pyramid, gain) * (gain - PRICE))
    labels = _on_all_nodes(window, found)
    return labels, links.tally(labels[window.chosen]).share


def _on_all_nodes(window: Window, chosen_labels: Ints) -> Ints:
    labels = np.full(len(window.chosen), -1, np.int32)
    labels[window.chosen] = compact(chosen_labels)
    return labels


def credible(found: list[Found]) -> list[Found]:
    """Clear the time points that fail Benjamini–Hochberg: in a long series some pass by chance."""
    doubts = np.array([one.doubt for one in found])
    ranked = np.sort(doubts)
    passing = ranked[ranked <= FDR * np.arange(1, len(found) + 1) / len(found)]
    return [one if one.doubt <= passing.max(initial=-1) else _cleared(one) for one in found]


def _cleared(found: Found) -> Found:
    root = Pyramid(found.pyramid.network, found.pyramid.labels[:0])
    none = np.full_like(found.labels, -1)
    return Found(root, none, none, 1.0)


def _pay_their_way(pyramid: Pyramid, gain: Floats) -> Bools:
    """For a method that tests nothing: whether a module gains more than it costs to list."""
    from scipy.special import betaln

    n, sizes = pyramid.network.n_nodes, pyramid.sizes
    return np.asarray(gain > -betaln(sizes + 1, n - sizes + 1) - np.log(n + 1))
