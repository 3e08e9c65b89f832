"""Modules through time: coupled snapshots, matching, tracks and events."""

from netpyramid.dynamics.description import methods_text
from netpyramid.dynamics.history import History
from netpyramid.dynamics.matching import best_matching
from netpyramid.dynamics.naming import name_tracks
from netpyramid.dynamics.tracking import track

__all__ = ["History", "best_matching", "methods_text", "name_tracks", "track"]
