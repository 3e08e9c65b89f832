"""Readers of annotations. Each format gives the rows of a `Catalogue`."""
