"""A network's statistics, and how well modules agree with known groups or another pyramid."""

from netpyramid.metrics.agreement import ami, best_jaccard, complex_f, recovery, tree_f
from netpyramid.metrics.comparison import best_matches, compare
from netpyramid.metrics.structure import level_network, random_statistics, statistics

__all__ = [
    "ami",
    "best_jaccard",
    "best_matches",
    "compare",
    "complex_f",
    "level_network",
    "random_statistics",
    "recovery",
    "statistics",
    "tree_f",
]
