"""Analyses that repeat a method."""
