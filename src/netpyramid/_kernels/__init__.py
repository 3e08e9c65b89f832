"""Numba kernels: arrays, scalars and named tuples in and out."""
