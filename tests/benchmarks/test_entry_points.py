import pkgutil
from importlib import import_module

import pytest

import benchmarks


@pytest.mark.parametrize(
    "name",
    [
        one.name
        for one in pkgutil.walk_packages(benchmarks.__path__, "benchmarks.")
        if "__" not in one.name
    ],
)
def test_a_benchmark_imports_without_peers_or_data(name):
    assert import_module(name).__doc__
