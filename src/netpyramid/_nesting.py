"""From any stack of partitions to the canonical levels of a pyramid."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from netpyramid._arrays import Floats, Ints, frozen, relabel
from netpyramid.errors import InputError


class Nesting(NamedTuple):
    """Canonical levels, and where the partitions that they came from went."""

    labels: Ints
    """Levels × nodes: a module number, or -1. Modules are numbered from the largest."""
    module_of: list[Ints]
    """For each partition given, the module of each label; -1 if it is not a module."""
    kept: list[int]
    """For each level, the partition that it came from."""

    def lowest(self, values: Sequence[Floats]) -> Floats:
        """Per module, the least of the values that the partitions gave its label."""
        least = np.full(self.labels.max(initial=-1) + 1, np.nan)
        for modules, value in zip(self.module_of, values, strict=True):
            np.fmin.at(least, modules[modules >= 0], value[: len(modules)][modules >= 0])
        return least


def nest(partitions: Sequence[Ints], n: int) -> Nesting:
    """Stack partitions of n nodes, finest first, in which -1 means no module.

    One node, or all of them, is not a module. Equal member sets are one module. A module with
    nothing above it carries on upward, and a level that repeats the one below is dropped.
    """
    levels: list[Ints] = []
    kept, module_of = [], []
    below: Ints = np.full(n, -1, np.int32)
    sizes: Ints = np.empty(0, np.int64)
    firsts: Ints = np.empty(0, np.int64)
    for position, partition in enumerate(partitions):
        labelled = np.flatnonzero(partition >= 0)
        counts = np.bincount(partition[labelled])
        first = np.full(len(counts), n)
        np.minimum.at(first, partition[labelled], labelled)
        proper = (counts > 1) & (counts < n)
        inside = np.flatnonzero(below >= 0)
        if (partition[inside] != partition[firsts[below[inside]]]).any() or (
            (counts[partition[inside][partition[inside] >= 0]] < 2).any()
        ):
            raise InputError(
                f"Level {position + 1} splits a module of the level below it. "
                "Give the levels from finest to coarsest, each nested in the next."
            )
        modules = np.full(len(counts), -1, np.int32)
        same = below[first[proper]]
        same[relabel(same, sizes) != counts[proper]] = -1
        modules[proper] = same
        new = np.flatnonzero(proper & (modules < 0))
        modules[new] = len(sizes) + np.arange(len(new))
        sizes, firsts = np.append(sizes, counts[new]), np.append(firsts, first[new])
        module_of.append(modules)
        if len(new):
            level = relabel(partition, modules)
            below = np.where(level >= 0, level, below)
            levels.append(below)
            kept.append(position)
    number = np.empty(len(sizes), np.int32)
    number[np.lexsort((firsts, -sizes))] = np.arange(len(sizes))
    labels = relabel(np.array(levels, np.int32).reshape(len(levels), n), number)
    return Nesting(frozen(labels), [relabel(modules, number) for modules in module_of], kept)
