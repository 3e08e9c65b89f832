import polars as pl
import pytest

from netpyramid import InputError
from netpyramid.io import read_annotations
from tests.annotated import write

NODES = ["a1", "b2", "c3", "d4"]
PAIRS = [("a1", "heat shock"), ("b2", "heat shock"), ("c3", "heat shock"), ("d4", "repair")]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("t.tsv", "a1\theat\u00a0shock\nb2\theat  shock\nc3\theat shock\nd4\trepair"),
        ("t.csv", "heat shock,a1\nheat shock,b2\nheat shock,c3\nrepair,d4\nNA,d4"),
        ("t.csv", "Pathway;Gene\nheat shock;a1\nheat shock;b2\nheat shock;c3\nrepair;d4\n;a1"),
        ("t.tsv", "a1\tA\theat shock\nb2\tB\theat shock\nc3\tC\theat shock\nd4\tD\trepair"),
        ("t.tsv", "complex\tmembers\nheat shock\ta1; b2;c3\nrepair\td4"),
        ("t.gmt", "heat shock\t\ta1\tb2\t\tc3\ta1\t\nempty\tna\nrepair\tof DNA\td4"),
        ("t.txt", "heat shock\tna\ta1\tb2\tc3\nrepair\thttp://x.example\td4"),
    ],
)
def test_every_layout_gives_the_same_pairs(tmp_path, name, text):
    assert read_annotations(write(tmp_path, name, text), nodes=NODES).table().rows() == PAIRS


def test_a_workbook_with_ids_and_names(tmp_path):
    table = pl.DataFrame(PAIRS, ["gene", "title"], orient="row")
    table.with_columns(term=pl.Series(["k01", "k01", "k01", "k02"])).write_excel(
        tmp_path / "t.xlsx"
    )
    terms = read_annotations(tmp_path / "t.xlsx").catalogues[0].terms
    assert terms["term", "name"].rows() == [("k01", "heat shock"), ("k02", "repair")]


def test_columns_can_be_chosen(tmp_path):
    path = write(tmp_path, "t.tsv", "id\tclass\tsex", "7\t5B\tM", "8\t5B\tF")
    assert read_annotations(path, columns=[1, "sex"]).table().rows() == [("8", "F"), ("7", "M")]
    with pytest.raises(InputError, match="no column 'age'"):
        read_annotations(path, columns=[1, "age"])


def test_numbered_groups_are_terms_but_a_network_is_refused(tmp_path):
    labels = write(tmp_path, "labels.txt", "0 1", "1 1", "2 0")
    assert read_annotations(labels, nodes=range(3)).table().rows() == [
        ("2", "0"),
        ("0", "1"),
        ("1", "1"),
    ]
    assert read_annotations(labels).catalogues[0].terms["name"].to_list() == ["group 0", "group 1"]
    with pytest.raises(InputError, match="looks like a network"):
        read_annotations(write(tmp_path, "links.txt", "a1 b2", "b2 c3", "a1 d4"), nodes=NODES)


def test_a_line_per_group(tmp_path):
    path = write(tmp_path, "mcl.txt", "a1 b2", "a1 b2 c3", "d4 c3 b2 a1")
    table = read_annotations(path, nodes=NODES).table()
    assert table["term"].to_list() == ["line 1"] * 2 + ["line 2"] * 3 + ["line 3"] * 4


def test_gmt_sets_of_one_name_stay_apart(tmp_path):
    path = write(tmp_path, "t.gmt", "S\t\tb", "S\t\ta", "S\t\ta", "R-1234\tsplicing\tc")
    read = read_annotations(path)
    assert read.table().rows() == [("c", "R-1234"), ("a", "S"), ("b", "S (2)")]
    assert read.catalogues[0].terms["name"][0] == "splicing"


@pytest.mark.parametrize(
    "header",
    [
        "ComplexID\tComplexName\tsubunits(UniProt IDs)\tsubunits(Gene name)",
        "complex_id\tcomplex_name\tsubunits_uniprot_id\tsubunits_gene_name",
    ],
)
def test_corum_is_keyed_by_id(tmp_path, header):
    rows = ['1\t"same\nname"\tP41182-2;P56524\tBCL6;HDAC4', '2\t"same\nname"\tP41182;Q9UQL6\tBCL6;']
    read = read_annotations(write(tmp_path, "corum.txt", header, *rows))
    assert read.table()["gene"].to_list() == ["P41182", "P56524", "P41182", "Q9UQL6"]
    assert read.catalogues[0].symbols.to_list() == ["BCL6", "HDAC4", None]


def test_complex_portal_gives_the_proteins_of_curated_complexes(tmp_path):
    path = write(
        tmp_path,
        "559292.tsv",
        "#Complex ac\tRecommended name\tEvidence Code\tExpanded participant list",
        "CPX-1\tCST complex\tECO:353\tP32797(0)|[P38960,Q07921-2](1)|P0AAJ8-PRO_01(2)|EBI-1(1)",
        "CPX-2\tguess\tECO:0008004(machine learning)\tP32797(0)|P22336(1)",
    )
    genes = ["P0AAJ8", "P32797", "P38960", "Q07921"]
    assert read_annotations(path).table().rows() == [(gene, "CPX-1") for gene in genes]


@pytest.mark.parametrize(
    ("name", "terms"),
    [
        ("formats/hallmark_v7.0.gmt", 50),
        ("formats/corum_allcomplexes.txt", 119),
        ("formats/complexportal_yeast.tsv", 100),
        ("formats/complexportal_ecoli.tsv", 60),
        ("yeast/cyc2008_complex.tab", 408),
        ("social/email-eu-core-department-labels.txt.gz", 42),
        ("temporal/primaryschool_metadata.txt", 11),
    ],
)
def test_public_files(data, name, terms):
    assert read_annotations(data / name).table()["term"].n_unique() == terms
