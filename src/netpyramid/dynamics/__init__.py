"""Modules through time."""
