"""Which unlinked pairs are most worth testing."""

from netpyramid.links.prediction import predict, score_pairs
from netpyramid.links.scorers import SCORERS

__all__ = ["SCORERS", "predict", "score_pairs"]
