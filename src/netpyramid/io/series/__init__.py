"""Readers of networks that change through time."""
