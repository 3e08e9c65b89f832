"""The last word on membership: every node is placed again under all levels at once."""

from functools import partial

import numpy as np

from netpyramid._arrays import Floats, Ints
from netpyramid._kernels.graphs import Graph
from netpyramid._kernels.placing import Model, place_nodes
from netpyramid._run import checkpoint, on_spare_threads
from netpyramid.methods.strata.family import Family
from netpyramid.methods.strata.overlap import adopt
from netpyramid.methods.strata.passes import strengths, sums, weight_inside
from netpyramid.methods.strata.potts import kernel_state
from netpyramid.methods.strata.stage import Stage

_VISITS = 1_500_000
_FEWEST_SAMPLES, _MOST_SAMPLES = 5, 40
_FITS = 2
_PARTS = 8
_TASK = 3000
_CHUNK = 1 << 16


def settle(family: Family, stage: Stage) -> Family:
    """Move each node to its most probable module, which may be none.

    The search commits level by level and must put every node somewhere. This lets a node cross
    a coarse border, and lets go of nodes that touch a module only by chance. Small networks are
    sampled, since the commonest place is right more often than the single best arrangement.
    """
    graph = stage.nodes
    strength = strengths(graph)
    nodes = np.flatnonzero(strength).astype(np.int32)
    samples = min(_VISITS // len(graph.indices), _MOST_SAMPLES)
    state = kernel_state(stage.random(_TASK))

    def sweep(model: Model, homes: Ints, nodes: Ints, heat: float) -> Ints:
        for start in range(0, len(nodes), _CHUNK):
            checkpoint()
            place_nodes(graph, strength, model, homes, nodes[start : start + _CHUNK], heat, state)
        return homes.copy()

    def apart(model: Model, homes: Ints, part: Ints) -> Ints:
        """The likeliest homes of some nodes, whatever the other parts do meanwhile."""
        own = model._replace(totals=model.totals.copy())
        return sweep(own, homes.copy(), part, 0.0)[part]

    sampling = samples >= _FEWEST_SAMPLES
    for _ in range(_FITS if sampling else 1):
        if not len(family.q_values):
            break
        model, homes = _fit(family, graph, strength)
        # Outsiders get one look. Sampled, they would draw whole unfound clumps into a module.
        sampled = (homes[nodes] < len(family.q_values)) & sampling
        if sampling:
            homes = _commonest(
                np.array([sweep(model, homes, nodes[sampled], 1.0) for _ in range(samples)])
            )
        parts = np.array_split(nodes[~sampled], 1 if sampling else _PARTS)
        placed = on_spare_threads(partial(apart, model, homes), parts)
        homes[nodes[~sampled]] = np.concatenate(placed)
        family = family.rehomed(np.where(homes == len(family.q_values), -1, homes))
    return adopt(family, graph)


def _commonest(samples: Ints) -> Ints:
    votes = np.array([(samples == sample).sum(axis=0) for sample in samples])
    return np.asarray(samples[votes.argmax(axis=0), np.arange(samples.shape[1])])


def _fit(family: Family, graph: Graph, strength: Floats) -> tuple[Model, Ints]:
    """Each module's link rate, among the pairs that no smaller module holds."""
    root = len(family.q_values)
    homes, parents = (np.where(part < 0, root, part).astype(np.int32) for part in family.tree())

    def own(inside: Floats, whole: float) -> Floats:
        return np.asarray(np.append(inside, whole) - sums(parents, inside, root + 1))

    def own_pairs(values: Floats) -> Floats:
        squares = values**2
        inside = (family.members @ values) ** 2 - family.members @ squares
        return own(inside, values.sum() ** 2 - squares.sum()).clip(1e-9)

    inside = np.zeros(root)
    for labels in family.levels():
        inside += sums(labels + 1, weight_inside(graph, labels), root + 1)[1:]
    whole = strength.sum()
    typical = float(np.square(graph.weights).sum(dtype=np.float64)) / whole
    weight = own(inside, whole).clip(0) + typical
    rate = weight / (own_pairs(strength) + typical * whole / 1e3)
    density = weight / own_pairs(np.sign(strength))
    parents = np.append(parents, root).astype(np.int32)
    # Links vary less than Poisson counts where most pairs are linked.
    dispersion = np.maximum(typical - (density + density[parents]) / 2, typical / 4)
    residents = sums(homes, np.sign(strength), root + 1)
    usual, spread = _log_strengths(homes[strength > 0], strength[strength > 0], root + 1)
    leaves = np.bincount(parents, minlength=root + 1) == 0
    # One prior for all leaves, or the larger would grow at the smaller's expense.
    residents[leaves] = residents[leaves].mean()
    model = Model(
        parents,
        np.log(rate / rate[parents]) / dispersion,
        (rate - rate[parents]) / dispersion,
        np.log((residents + 0.01) / spread),
        usual,
        spread,
        np.append(family.members @ strength, whole),
    )
    return model, homes


def _log_strengths(homes: Ints, strength: Floats, count: int) -> tuple[Floats, Floats]:
    """Their mean and deviation per home, drawn toward the network's where homes are alike."""
    logs = np.log(strength)
    residents = np.bincount(homes, minlength=count)
    means = sums(homes, logs, count) / residents.clip(1)
    occupied = np.count_nonzero(residents)
    within = max(((logs - means[homes]) ** 2).sum() / max(len(logs) - occupied, 1), 0.01)
    chance = within / residents[residents > 0]
    centre = means[residents > 0].mean()
    between = max(np.mean((means[residents > 0] - centre) ** 2 - chance), 0)
    trust = residents * between / (residents * between + within)
    return centre + trust * (means - centre), np.sqrt(within + (1 - trust) * between)
