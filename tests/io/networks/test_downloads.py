"""Public files, as downloaded, against counts that were made without this reader."""

import pytest

from netpyramid import InputError, read_network

COUNTS = {
    "yeast/collins2007.txt": (1622, 9074),
    "yeast/gavin2006_socioaffinities_rescaled.txt": (1855, 7669),
    "yeast/krogan2006_core.txt": (2708, 7123),
    "yeast/biogrid_yeast_physical_unweighted.txt.gz": (5640, 59748),
    "yeast/dip_cleaned.txt": (4930, 17201),
    "yeast/uetz_screen.txt": (806, 644),
    "yeast/ito_core.txt": (813, 761),
    "yeast/y2h_union.txt": (2018, 2705),
    "yeast/lc_multiple.txt": (1536, 2844),
    "yeast/dip_core_20170205.mitab25.txt.gz": (2517, 5203),  # two DIP ids are P43603
    "social/football.gml": (115, 613),
    "social/dolphins.gml": (62, 159),
    "social/dolphins_labelled.gml": (62, 159),
    "social/polbooks.gml": (105, 441),
    "social/karate.gml": (34, 78),
    "social/email-eu-core.txt.gz": (1005, 16064),
    "formats/string_web_export.tsv": (45, 376),
    "formats/string_web_export_both_directions.tsv": (24, 48),
    "formats/string_web_export_2019.tsv": (21, 156),
    "formats/string_protein.links.full.txt.gz": (10, 9),
    "formats/biogrid_cavia.tab2.txt.gz": (7, 4),
    "formats/biogrid_sample.tab3.txt": (99, 50),
    "formats/biogrid_bos_taurus.mitab25.txt": (109, 79),
    "formats/intact_sample.mitab25.txt": (384, 198),
    "formats/intact_noheader.mitab27.txt": (5, 4),
    "formats/imex_p74565.mitab27.txt": (44, 43),
    "formats/galfiltered.sif": (330, 358),
    "formats/yeast_high_quality.sif": (3025, 6875),
    "formats/cytoscape_edge_table.csv": (89, 137),
    "formats/wnt_signaling.cx": (32, 50),  # 74 edges repeat some pairs
    "formats/glypican2.cx2": (2, 1),
    "formats/ndex_demo.cx2": (6, 6),
    "formats/atted.graphml": (41, 118),
    "formats/atted_cytoscape_export.graphml": (41, 118),
    "formats/lesmiserables.gexf": (77, 254),
    "formats/dolphins.net": (62, 159),
    "formats/yeast_bu2003.net": (2361, 6646),  # 536 of 7,182 edges are self-links
    "formats/karate.mtx": (34, 78),
    "formats/gephi_edges_asoiaf_book1.csv": (187, 684),
    "formats/apms_bait_prey.csv": (453, 499),
    "formats/dip_yeast_core.mitab25.txt": (218, 187),
    "formats/string_protein.physical.links.txt": (909, 1953),
    "formats/igraph_ppi.graphml": (51, 55),
    "formats/igraph_zika.gml": (698, 697),
    "formats/irefindex_yeast.mitab26.txt": (51, 47),
    "formats/string_protein.links.detailed.txt": (24, 23),
    "formats/yed_glycolysis.graphml": (44, 44),
    "large/com-dblp.ungraph.txt.gz": (317080, 1049866),
}


@pytest.mark.parametrize("name", COUNTS)
def test_nodes_and_links(data, name):
    network = read_network(data / name)
    assert (network.n_nodes, network.n_links) == COUNTS[name]


def test_workbooks(data):
    assert read_network(data / "formats/gordon2020_supplementary_interactions.xlsx").n_links == 332
    signed = data / "formats/coexpression_edges.xlsx"
    with pytest.raises(InputError, match=r"row 2: .*--negative absolute"):
        read_network(signed)
    assert read_network(signed, negative="absolute").provenance["rows"]["read"] == 1122


@pytest.mark.parametrize(
    ("name", "options", "counts"),
    [
        # Eight rows quote the name "DUR1,2", which a split at each comma would miscount.
        ("yeast/costanzo2009_stringent.csv.gz", {"source": 1, "target": 3}, (4314, 64294)),
        ("temporal/primaryschool.csv.gz", {"source": 2, "target": 3}, (242, 8317)),
    ],
)
def test_ambiguous_tables_need_their_columns(data, name, options, counts):
    with pytest.raises(InputError, match=r"The columns are: 1 .*--source and --target"):
        read_network(data / name)
    network = read_network(data / name, **options)
    assert (network.n_nodes, network.n_links) == counts


@pytest.mark.parametrize("model", ["ijr904", "ijo1366"])
def test_metabolic_models_lose_their_hubs(data, model):
    network = read_network(data / f"metabolic/{model}.json.gz")
    assert list(network.positions(["atp_c", "h2o_c", "pyr_c"]) >= 0) == [False, False, True]
