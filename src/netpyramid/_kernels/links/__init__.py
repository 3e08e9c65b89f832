"""Walks and features for link prediction."""
