"""The degree-corrected block model: what a module explains, and what it costs to describe."""

from typing import NamedTuple

import numpy as np
from scipy.special import gammaln, rel_entr

from netpyramid._arrays import Bools, Floats, Ints
from netpyramid._kernels.graphs import Graph
from netpyramid.methods.strata.passes import strengths, sums, weight_inside

_FITTING_ROUNDS = 8
_TINY = 1e-12


class Field(NamedTuple):
    """Units (nodes, or modules found earlier) in containers, each to be divided on its own.

    A container's units are consecutive, and no link leaves it. By chance alone, two of them are
    linked with the product of their propensities.
    """

    graph: Graph
    container: Ints
    strength: Floats
    propensity: Floats
    dispersion: Floats
    """Per container, the variance over the mean of the weight between two nodes."""

    @classmethod
    def of(cls, graph: Graph, container: Ints, dispersion: Floats) -> "Field":
        strength = strengths(graph)
        starts = np.flatnonzero(np.diff(container, prepend=-1))
        lengths = np.diff(starts, append=len(container))

        def total(values: Floats) -> Floats:
            return np.repeat(np.add.reduceat(values, starts), lengths)

        # No unit links to itself, so a large unit needs more propensity than its strength says.
        propensity = strength / np.sqrt(total(strength) + _TINY)
        for _ in range(_FITTING_ROUNDS):
            propensity = np.sqrt(propensity * strength / (total(propensity) - propensity + _TINY))
        pairs = total(propensity) ** 2 - total(propensity**2)
        propensity *= np.sqrt(total(strength) / (pairs + _TINY))
        return cls(graph, container, strength, propensity, dispersion)

    def part(self, first: int, stop: int) -> "Field":
        """These containers alone. The units must be in order of container."""
        low, high = np.searchsorted(self.container, [first, stop]).tolist()
        indptr, indices, weights = self.graph
        entries = slice(indptr[low], indptr[high])
        graph = Graph(
            indptr[low : high + 1] - indptr[low], indices[entries] - low, weights[entries]
        )
        per_unit = (
            self.container[low:high] - int(first),
            self.strength[low:high],
            self.propensity[low:high],
        )
        return Field(graph, *per_unit, self.dispersion[first:stop])

    def per_container(self, values: Floats | Ints) -> Floats:
        """Totals of a value per unit."""
        return sums(self.container, values, len(self.dispersion))


class Evidence(NamedTuple):
    """Per module of a partition of a field."""

    container: Ints
    units: Ints
    inside: Floats
    expected: Floats
    gain: Floats
    """The log-likelihood ratio of setting the module apart from the rest of its container."""
    cost: Floats
    """The nats it takes to say which units those are."""
    novelty: Floats
    """The share of the container outside the module: two halves are one piece of evidence."""

    def only(self, chosen: Bools) -> "Evidence":
        return Evidence._make(column[chosen] for column in self)


class Scorer:
    """Scores any number of partitions of one field."""

    def __init__(self, field: Field) -> None:
        self._field = field
        self._squares = field.propensity**2
        self.weight = field.per_container(field.strength) / 2
        self.linked = field.per_container(np.sign(field.strength))
        self.noise = np.sqrt(field.dispersion * self.linked / (2 * self.weight).clip(_TINY)).clip(
            _TINY
        )
        """Per container, how far a unit's strength strays by chance, as a share of it."""
        self.luck = np.log(20 * len(self.weight))
        """The nats that chance saves, in some container, in one field of twenty."""
        self._propensity = field.per_container(field.propensity)

    def __call__(self, labels: Ints, leaving: Floats | None = None) -> Evidence:
        """`leaving` is the weight that leaves each module, if that is already known."""
        field = self._field
        units, strength = np.bincount(labels), sums(labels, field.strength)
        if leaving is None:
            leaving = strength - sums(labels, weight_inside(field.graph, labels))
        container = np.empty(len(units), np.int32)
        container[labels] = field.container
        propensity, whole = sums(labels, field.propensity), self.weight[container]
        inside = (strength - leaving) / 2
        expected = (propensity**2 - sums(labels, self._squares)) / 2
        expected_leaving = propensity * (self._propensity[container] - propensity)
        seen = np.array([inside, leaving, whole - inside - leaving]).clip(0)
        chance = np.array([expected, expected_leaving, whole - expected - expected_leaving])
        gain = rel_entr(seen, chance.clip(_TINY)).sum(axis=0).clip(0)
        others = (self.linked[container] - units).clip(0)
        gain[(inside <= expected) | (units < 2) | (others < 1)] = 0
        cost = gammaln(units + others + 1) - gammaln(units + 1) - gammaln(others + 1)
        cost += np.log(np.minimum(units, others) + 1)
        return Evidence(container, units, inside, expected, gain, cost, others / (units + others))

    def saving(self, evidence: Evidence) -> Floats:
        """Per container, the nats saved by the modules that pay for their description."""
        return self.total(evidence, evidence.novelty * self._net(evidence, 1).clip(0))

    def hope(self, evidence: Evidence) -> Floats:
        """Per container, the nats that all modules would save at half their cost."""
        return self.total(evidence, evidence.novelty * self._net(evidence, 0.5))

    def pays(self, evidence: Evidence) -> Bools:
        """Per module, whether it saves more than its description costs."""
        return self._net(evidence, 1) > 0

    def unpaid_share(self, evidence: Evidence) -> Floats:
        """Per container, the share of units in modules that do not pay for their description."""
        unpaid = self.total(evidence, evidence.units * ~self.pays(evidence))
        return np.asarray(unpaid / self.linked.clip(1))

    def contrast(self, evidence: Evidence) -> tuple[Floats, Floats]:
        """Per container, the planted partition's resolution and its log ratio of link rates.

        At that resolution, modularity is the model's likelihood (Newman 2016, PRE 94:052315).
        """
        inside = self.total(evidence, evidence.inside)
        expected = self.total(evidence, evidence.expected)
        half_link = self._field.dispersion / 2
        rate_out = ((self.weight - inside).clip(0) + half_link) / (
            self.weight - expected + half_link
        )
        rate_in = np.maximum((inside + half_link) / (expected + half_link), 1.001 * rate_out)
        log_ratio = np.log(rate_in / rate_out)
        return (rate_in - rate_out) / log_ratio, log_ratio

    def _net(self, evidence: Evidence, price: float) -> Floats:
        return evidence.gain / self._field.dispersion[evidence.container] - price * evidence.cost

    def total(self, evidence: Evidence, values: Floats | Ints | Bools) -> Floats:
        """Per container, the sum of a value per module."""
        return sums(evidence.container, values, len(self.weight))
