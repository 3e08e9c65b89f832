"""The default scorer: it learns from the network what one of its links looks like when missing.

Each known link, described as if it were absent, is an example of a missing link. A model of the
odds of such an example against a hole gives the chance that a hole is a missing link.
"""

import numpy as np
from numpy.random import Generator

from netpyramid._arrays import Floats, Ints
from netpyramid._run import random_stream, stage
from netpyramid.adjacency import Adjacency
from netpyramid.links import holes, pairs, perceptron
from netpyramid.links.calibration import calibrate
from netpyramid.links.features import Features, by_rank
from netpyramid.links.pairs import Scored

MISSING = 0.1
"""The share of the true links that the stated chances suppose to be missing."""
FEWEST_EXAMPLES = 50
CANDIDATES = 50_000
"""The shortlist that the model ranks has at least this many pairs from each simple score."""
CANDIDATES_PER_PROPOSAL = 4

_EXAMPLE_LINKS = 20_000
_EXAMPLE_HOLES = 40_000
_RANDOM_HOLES = 15_000
_PAIRS_AT_ONCE = 250_000


class Learned:
    """Scores are chances of being a link, if a share `missing` of links is missing at random."""

    def __init__(self, links: Adjacency, seed: int, threads: int, missing: float = MISSING) -> None:
        self._links, self._threads = by_rank(links), threads
        random, known = random_stream(seed), examples(links)
        share = min(1, _EXAMPLE_LINKS / len(known))
        known = known[random.random(len(known)) < share]
        with stage("Learning from the known links"):
            self._features = Features(self._links, threads)
            self._shortlist = holes.shortlist(
                self._links, max(len(links.indices), CANDIDATES), threads
            )
            unknown, stand_for = self._example_holes(random)
            table = self._features.of(*pairs.ends(np.append(known, unknown)))
            weights = np.append(np.ones(len(known)), share * stand_for)
            is_link = np.arange(len(table)) < len(known)
            self._model = perceptron.fit(table, is_link, weights, random)
            of_links = self._model.log_odds(table[is_link], threads)
        self._candidates = self._scored_candidates(CANDIDATES)
        self._calibration = calibrate(of_links, share, self._candidates.scores, missing)

    def score(self, sources: Ints, targets: Ints) -> Floats:
        chances = self._calibration.chances(self._log_odds(sources, targets))
        # Nothing is known of a node without links, so its pairs get the average chance.
        absent = len(self._links.indices) / 2 * self._calibration.absent
        average = absent / max(pairs.hole_count(self._links), absent)
        degrees = np.diff(self._links.indptr)
        return np.where((degrees[sources] > 0) & (degrees[targets] > 0), chances, average)

    def best(self, top: int) -> Scored:
        count = CANDIDATES_PER_PROPOSAL * top
        found = self._candidates if count <= CANDIDATES else self._scored_candidates(count)
        return pairs.best_of([found._replace(scores=self._calibration.chances(found.scores))], top)

    def _example_holes(self, random: Generator) -> tuple[Ints, Floats]:
        """Keys of holes, the more promising ones more often, and how many each stands for."""
        listed, ranks = self._shortlist.keys, self._shortlist.ranks
        chances = (1.0 + ranks) ** -0.5
        chances = np.minimum(1, chances * _EXAMPLE_HOLES / max(chances.sum(), 1))
        chosen = random.random(len(listed)) < chances
        others, stand_for = holes.draw(self._links, listed, _RANDOM_HOLES, random)
        return np.append(listed[chosen], others), np.append(1 / chances[chosen], stand_for)

    def _scored_candidates(self, count: int) -> Scored:
        """The log odds of a shortlist of `count`, or of all holes if they are not many more."""
        if pairs.hole_count(self._links) <= 2 * count:
            keys = pairs.hole_keys(self._links)
        elif count <= self._shortlist.length:
            keys = self._shortlist.keys[self._shortlist.ranks < count]
        else:
            keys = holes.shortlist(self._links, count, self._threads).keys
        return Scored(*(ends := pairs.ends(keys)), self._log_odds(*ends))

    def _log_odds(self, sources: Ints, targets: Ints) -> Floats:
        log_odds = np.empty(len(sources))
        with stage("Scoring pairs", len(sources)) as advance:
            for start in range(0, len(sources), _PAIRS_AT_ONCE):
                part = slice(start, start + _PAIRS_AT_ONCE)
                table = self._features.of(sources[part], targets[part])
                log_odds[part] = self._model.log_odds(table, self._threads)
                advance(len(table))
        return log_odds


def examples(links: Adjacency) -> Ints:
    """The keys of the links whose ends both have another link."""
    keys, degrees = pairs.link_keys(links), np.diff(links.indptr)
    sources, targets = pairs.ends(keys)
    return np.asarray(keys[(degrees[sources] > 1) & (degrees[targets] > 1)])
