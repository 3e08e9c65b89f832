"""Belief propagation for matching, and each node's best path through the modules of all times."""

import math
from typing import NamedTuple

import numpy as np

from netpyramid._arrays import Floats, Ints
from netpyramid._jit import kernel


@kernel
def _offer(ends: Ints, weights: Floats, heard: Floats, told: Floats, tops: Floats) -> float:
    """Each end tells each of its pairs the most it could gain without that pair."""
    tops[:] = 0
    for pair in range(len(ends)):
        end, gain = ends[pair], weights[pair] - heard[pair]
        tops[end, 1] = max(tops[end, 1], min(gain, tops[end, 0]))
        tops[end, 0] = max(tops[end, 0], gain)
    change = 0.0
    for pair in range(len(ends)):
        end = ends[pair]
        other = tops[end, 1] if weights[pair] - heard[pair] == tops[end, 0] else tops[end, 0]
        change = max(change, abs(other - told[pair]))
        told[pair] = other
    return change


@kernel
def propagate(
    rows: Ints, columns: Ints, weights: Floats, messages: Floats, tops: Floats, rounds: int
) -> bool:
    """Pass max-product messages from rows and from columns in turn. Returns whether they rest."""
    for _ in range(rounds):
        change = _offer(rows, weights, messages[1], messages[0], tops)
        if max(change, _offer(columns, weights, messages[0], messages[1], tops)) < 1e-13:
            return True
    return False


class States(NamedTuple):
    """The modules of all times, numbered in one run. State t is "in no module at time t"."""

    inside: Floats
    """The share of a member's weight that stays in the module."""
    volume: Floats
    """The module's share of its snapshot's weight."""
    following: Ints
    """The state that most members go to next, or -1."""
    preceding: Ints
    leaving: Floats
    """The cost of going on to any other state. A step pays the lesser of this and `entering`."""
    entering: Floats


class Evidence(NamedTuple):
    """All snapshots as one sparse matrix, with a row for each time and node."""

    indptr: Ints
    indices: Ints
    weights: Floats
    totals: Floats
    lasting: float
    """How far a snapshot merely repeats the chance links of the one before, from 0 to 1."""


LOYALTY = 0.5
"""Where links merely last, the nats by which a node prefers the module that it has."""


@kernel
def log_odds(states: States, state: int, linked: float, strength: float, own: float) -> float:
    """For membership against chance. `own` is the node's part of the module's volume."""
    inside, chance = states.inside[state], min(max(states.volume[state] - own, 1e-9), 1 - 1e-9)
    if inside <= chance:
        return 0.0
    outside = (strength - linked) * math.log((1 - inside) / (1 - chance))
    return linked * math.log(inside / chance) + outside


@kernel
def follow(evidence: Evidence, states: States, labels: Ints, first: int, last: int) -> None:
    """Give each node in a range its likeliest path (Viterbi), in place in times × nodes `labels`.

    At each time a node may take its present state, none, a neighbour's, or the sequel of a state
    that it could have had just before.
    """
    times, n = labels.shape
    count = len(states.inside)
    score, linked = np.zeros(count), np.zeros(count)
    back, seen, listed = np.zeros(count, np.int64), np.full(count, -1), np.zeros(count, np.int64)
    for node in range(first, last):
        begin = end = best = leaver = 0
        for time in range(times):
            low, high = evidence.indptr[time * n + node], evidence.indptr[time * n + node + 1]
            before, begin, held, strength = begin, end, labels[time, node], 0.0
            for k in range(-2, high - low + begin - before):
                weight = 0.0
                if k < 0:
                    state = held if k == -2 else time
                elif k < high - low:
                    state = labels[time, evidence.indices[low + k]]
                    weight = evidence.weights[low + k]
                else:
                    origin = listed[before + k - (high - low)]
                    hopeful = score[origin] >= score[leaver] - states.leaving[leaver]
                    state = states.following[origin] if hopeful else -1
                if state < 0:
                    continue
                if seen[state] != node:
                    seen[state], linked[state], score[state] = node, 0, -np.inf if time else 0
                    listed[end] = state
                    end += 1
                linked[state] += weight
                strength += weight
            for k in range(before, begin):
                origin = listed[k]
                state = states.following[origin]
                if state >= 0 and seen[state] == node and score[origin] > score[state]:
                    score[state], back[state] = score[origin], origin
            own = strength / evidence.totals[time]
            as_held = log_odds(states, held, linked[held], strength, own)
            for k in range(begin, end):
                state = listed[k]
                if time:
                    for origin, cost in (
                        (states.preceding[state], 0.0),
                        (best, states.entering[state]),
                        (leaver, states.leaving[leaver]),
                    ):
                        reached = origin >= 0 and seen[origin] == node
                        if reached and score[origin] - cost > score[state]:
                            score[state], back[state] = score[origin] - cost, origin
                # A link that merely lasts is no news: it can speak against a move, never for one.
                odds, cap = as_held, as_held + (LOYALTY if strength else 0.0)
                if state != held:
                    odds = log_odds(states, state, linked[state], strength, 0.0)
                    cap = min(odds, as_held)
                score[state] += (1 - evidence.lasting) * odds + evidence.lasting * cap
            best = leaver = held
            for k in range(begin, end):
                state = listed[k]
                if score[state] > score[best]:
                    best = state
                if score[state] - states.leaving[state] > score[leaver] - states.leaving[leaver]:
                    leaver = state
        for time in range(times - 1, -1, -1):
            labels[time, node] = best
            best = back[best]
