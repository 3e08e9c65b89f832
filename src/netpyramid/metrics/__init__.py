"""How well modules agree with known groups, or with another pyramid."""

from netpyramid.metrics.agreement import ami, best_jaccard, complex_f, recovery, tree_f
from netpyramid.metrics.comparison import best_matches, compare

__all__ = ["ami", "best_jaccard", "best_matches", "compare", "complex_f", "recovery", "tree_f"]
