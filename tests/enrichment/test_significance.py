import numpy as np
import polars as pl
import pytest
from scipy import stats

from netpyramid import InputError, Pyramid, read_network
from netpyramid.enrichment import Annotations, annotate, enrich
from netpyramid.io import read_go
from tests.annotated import pyramid_of


@pytest.mark.parametrize(
    ("options", "p", "size"), [({}, 0.03199, 20), ({"background": "annotated"}, 0.2619, 10)]
)
def test_the_background_is_the_network_or_its_annotated_nodes(options, p, size):
    genome = [f"absent{i}" for i in range(100)]
    known = Annotations.from_sets({"T": [0, 1, 2, 8, 9, *genome[:9]], "U": [*range(10), *genome]})
    row = (
        enrich(pyramid_of(20, [range(4)]), known, 1, **options).filter(term="T").row(0, named=True)
    )
    assert row["p_value"] == pytest.approx(p, abs=5e-6)
    assert [row[c] for c in ("overlap", "module_size", "term_size", "background")] == [
        3,
        4,
        5,
        size,
    ]


def test_all_levels_equal_one_test_at_a_time():
    random = np.random.default_rng(0)
    sets = {f"T{i}": set(random.choice(60, 1 + i, replace=False)) for i in range(20)}
    sets["real"] = set(range(9))
    pyramid = pyramid_of(60, np.arange(60).reshape(12, 5), np.arange(60).reshape(4, 15))
    tests = {}
    for module in pyramid.modules()["module"]:
        members = set(map(int, pyramid.members(module)))
        for term, nodes in sets.items():
            k = len(members & nodes)
            tests[module, term] = k, stats.hypergeom.sf(k - 1, 60, len(nodes), len(members))
    q_values = stats.false_discovery_control([min(p, 1) for _, p in tests.values()])
    expected = {key: (p, q) for (key, (k, p)), q in zip(tests.items(), q_values, strict=True) if k}
    table = enrich(pyramid, Annotations.from_sets(sets), fdr=1)
    assert len(table) == len(expected)
    for module, term, p, q in table["module", "term", "p_value", "q_value"].rows():
        assert (p, q) == pytest.approx(expected[module, term], rel=1e-9)
    significant = enrich(pyramid, Annotations.from_sets(sets))
    assert len(significant)
    assert significant.equals(table.filter(pl.col("q_value") <= 0.05))


def test_depletion_names_nothing():
    known = Annotations.from_sets({"T": range(19, 69)})
    named = annotate(pyramid_of(100, [range(20)]), known, fdr=1)
    assert named.tables["enrichment"]["p_value"].item() > 0.999
    assert named.names == (None,)


def test_a_pyramid_without_modules_has_empty_tables():
    named = annotate(pyramid_of(5), Annotations.from_sets({"T": [0, 1]}))
    assert named.names == ()
    assert named.tables["enrichment"].is_empty()


@pytest.mark.parametrize("options", [{"fdr": 5}, {"background": "genome"}])
def test_bad_options_are_refused(options):
    with pytest.raises(InputError, match=next(iter(options))):
        enrich(pyramid_of(5, [[0, 1]]), Annotations.from_sets({"T": [0]}), **options)


def test_yeast_complexes_are_named_and_permuted_ones_are_not(data):
    go = read_go(data / "yeast/go-basic.obo.gz", annotations=data / "yeast/gene_association.sgd.gz")
    network = read_network(data / "yeast/collins2007.txt")
    rows = (
        line.split("\t") for line in (data / "yeast/cyc2008_complex.tab").read_text().split("\n")
    )
    complex_of = {row[0]: row[2].strip() for row in rows if len(row) > 2}
    labels = [complex_of.get(node) for node in network.nodes]
    named = annotate(Pyramid.from_labels(network, [labels]), go)
    assert {"proteasome core complex", "exocyst", "anaphase-promoting complex"} <= set(named.names)
    assert named.tables["symbols"].filter(node="YAL001C")["symbol"].item() == "TFC3"
    np.random.default_rng(0).shuffle(labels)
    assert enrich(Pyramid.from_labels(network, [labels]), go).is_empty()
