"""Scores for pairs of nodes."""
