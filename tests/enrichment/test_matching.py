import pytest

from netpyramid import InputError
from netpyramid.enrichment import Annotations, match
from netpyramid.io import read_annotations
from tests.annotated import chain, gaf_row, write


@pytest.fixture
def gaf(tmp_path):
    return write(
        tmp_path,
        "human.gaf",
        gaf_row("P04637", 1, symbol="TP53", synonyms="p53|shared"),
        gaf_row("Q00987", 2, symbol="MDM2", synonyms="shared|TP53"),
        gaf_row("P00533", 3, symbol="EGFR", synonyms="ENSP00000275493"),
        gaf_row("A0A000", 4, symbol="EGFR", synonyms="ENSP00000275493"),
        gaf_row("P11111", 5, symbol="Dl"),
        gaf_row("P22222", 6, symbol="dl", code="ND"),
    )


@pytest.mark.parametrize(
    ("node", "symbol", "terms"),
    [
        ("P04637", "TP53", [1]),
        ("uniprotkb:P04637-2", "TP53", [1]),
        ("TP53", "TP53", [1]),
        ("p53", "TP53", [1]),
        ("Mdm2", "MDM2", [2]),
        ("P00533", "EGFR", [3]),
        ("EGFR", "EGFR", [3, 4]),
        ("9606.ENSP00000275493", "EGFR", [3, 4]),
        ("dl", "dl", []),
        ("DL", None, []),
        ("shared", None, []),
    ],
)
def test_a_node_matches_by_id_then_symbol_then_unique_synonym(gaf, node, symbol, terms):
    network = chain([node, "P11111"])
    matched = match(network, read_annotations(gaf))
    assert matched.symbols[network.nodes.index(node)] == symbol
    assert [int(t[3:]) for t, nodes in matched.groups().items() if node in nodes] == terms


def test_the_match_rate_comes_with_unmatched_examples(gaf, caplog):
    caplog.set_level("INFO", "netpyramid")
    match(chain(["TP53", "MDM2", "P00533", "stranger"]), read_annotations(gaf))
    assert "3 of 4 nodes (75.0%) in human.gaf: 2 by symbol, 1 by id" in caplog.text
    assert "stranger" in caplog.text


def test_no_match_is_an_error_with_names_from_both_sides(gaf):
    with pytest.raises(InputError, match=r"human\.gaf.*YAL001C.*P04637.*EGFR"):
        match(chain(["YAL001C", "YAL002W"]), read_annotations(gaf))


def test_known_nodes_without_any_term_are_an_error(gaf):
    with pytest.raises(InputError, match="none of them a term"):
        match(chain(["dl", "x"]), read_annotations(gaf))


def test_one_file_translates_for_another(gaf, tmp_path):
    gmt = write(tmp_path, "sets.gmt", "stress\tna\tTP53\tMDM2")
    groups = match(chain(["P04637", "Q00987", "P00533"]), read_annotations([gmt, gaf])).groups()
    assert groups["stress"] == ["P04637", "Q00987"]
    only_names = read_annotations(gmt, aliases=gaf)
    assert match(chain(["P04637", "x"]), only_names).groups() == {"stress": ["P04637"]}


def test_a_table_of_aliases_translates_either_way(gaf, tmp_path):
    info = write(tmp_path, "info.txt", "9606.ENSP1\tp53\t393", "MDM2\t9606.ENSP2\t491")
    matched = match(chain(["9606.ENSP1", "9606.ENSP2"]), read_annotations(gaf, aliases=info))
    assert matched.symbols.to_list() == ["TP53", "MDM2"]


def test_a_match_is_redone_for_another_network():
    matched = match(chain("abc"), Annotations.from_sets({"T": "cd"}))
    assert match(chain("abc"), matched) is matched
    assert match(chain("cde"), matched).groups() == {"T": ["c", "d"]}
