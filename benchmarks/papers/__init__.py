"""The experiments of the three sources, a module for each. docs/papers.md has the results."""
