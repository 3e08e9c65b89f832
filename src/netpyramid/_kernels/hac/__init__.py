"""Kernels of hierarchical agglomerative clustering."""
