import gzip
import hashlib
import io

import fastobo
import polars as pl
import pytest

from netpyramid import InputError
from netpyramid.io import read_annotations, read_go
from netpyramid.io.annotations.obo import read_obo
from tests.annotated import OBO, gaf_row, write


@pytest.fixture
def terms_of(tmp_path):
    def read(*rows, obo=OBO, **options):
        gaf = write(tmp_path, "a.gaf", "!gaf-version: 2.2", *rows)
        table = read_go(write(tmp_path, "go.obo", obo), annotations=gaf, **options).table()
        genes = table.group_by("gene").agg("term").rows()
        return {gene: {int(term[3:]) for term in terms} for gene, terms in genes}

    return read


def test_is_a_and_part_of_propagate_and_regulates_on_request(terms_of):
    assert terms_of(gaf_row("A")) == {"A": {1, 2, 3, 6}}
    assert terms_of(gaf_row("A"), regulates=True) == {"A": {1, 2, 3, 4, 6}}


def test_not_and_nd_never_count(terms_of):
    negated = [gaf_row("B", qualifier="NOT|enables"), gaf_row("C", qualifier="NOT")]
    rows = [gaf_row("A", 2), gaf_row("A", 2, qualifier="NOT"), *negated, gaf_row("D", code="ND")]
    assert terms_of(*rows, evidence="all") == {"A": {2}}


def test_old_ids_are_mapped_and_unknown_ones_counted(terms_of, caplog):
    rows = [gaf_row("alt", 11), gaf_row("replaced", 7), gaf_row("gone", 9), gaf_row("new", 99)]
    assert terms_of(*rows) == {"alt": {1, 2, 3, 6}, "replaced": {1, 2, 3, 6}}
    assert "2 of 4 term ids" in caplog.text


@pytest.mark.parametrize(
    ("evidence", "kept"),
    [
        ("independent", "IDA IEA TAS"),
        ("curated", "IDA TAS"),
        ("experimental", "IDA"),
        ("all", "IDA IEA TAS IPI IGI"),
        ("ipi, TAS", "IPI TAS"),
        (["IEA"], "IEA"),
    ],
)
def test_evidence_is_filtered_with_a_warning_if_circular(terms_of, caplog, evidence, kept):
    rows = [gaf_row(code, code=code) for code in ("IDA", "IEA", "TAS", "IPI", "IGI")]
    assert set(terms_of(*rows, evidence=evidence)) == set(kept.split())
    assert ("Warning: using" in caplog.text) == ("IPI" in kept)


def test_a_cycle_ends_and_endless_nesting_is_refused(terms_of):
    def terms(parents):
        return "".join(f"[Term]\nid: GO:{i:07}\nis_a: GO:{p:07}\n" for i, p in enumerate(parents))

    assert terms_of(gaf_row("A"), obo=terms([1, 2, 0])) == {"A": {0, 1, 2}}
    with pytest.raises(InputError, match="100 deep"):
        terms_of(gaf_row("A"), obo=terms(range(1, 500)))


def test_compressed_windows_files_give_names_and_checksums(tmp_path):
    obo, gaf = tmp_path / "go.obo.gz", tmp_path / "gene_association.gz"
    for path, text in ((obo, OBO), (gaf, gaf_row("A").rstrip())):
        path.write_bytes(gzip.compress(text.replace("\n", "\r\n").encode("utf-8-sig")))
    go = read_go(obo, gaf)
    assert go.catalogues[0].terms["name", "depth"].row(0) == ('small "thing"', 3)
    assert go.inputs[0] == {
        "name": gaf.name,
        "sha256": hashlib.sha256(gaf.read_bytes()).hexdigest(),
    }


def test_a_table_of_go_ids_propagates_too(tmp_path):
    table = write(tmp_path, "t.tsv", "A\tGO:0000003; GO:0000005", "B\tGO:0000006")
    rows = read_annotations(table, write(tmp_path, "go.obo", OBO)).table().rows()
    assert [(gene, term[-1]) for gene, term in rows] == [
        ("A", "3"),
        ("A", "5"),
        ("A", "6"),
        ("B", "6"),
    ]


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        ([gaf_row("A"), "DB\tB"], {}, r"a\.gaf, line 3"),
        ([], {}, "no annotations"),
        ([gaf_row("A", code="IPI")], {}, "--evidence"),
        ([gaf_row("A")], {"evidence": "IDA,XYZ"}, "Cannot use the evidence"),
        ([gaf_row("A")], {"obo": "<owl/>"}, r"no \[Term\]"),
        ([gaf_row("A", 99)], {}, "GO:0000099"),
    ],
)
def test_bad_input_names_its_cause(terms_of, rows, options, message):
    with pytest.raises(InputError, match=message):
        terms_of(*rows, **options)


def test_an_ontology_is_not_taken_for_annotations(tmp_path):
    with pytest.raises(InputError, match="--ontology"):
        read_annotations(write(tmp_path, "go.obo", OBO))


def test_a_real_ontology_reads_as_fastobo_reads_it(data):
    raw = gzip.decompress((data / "yeast/goslim_yeast.obo.gz").read_bytes())
    names, edges = {}, set()
    for frame in fastobo.load(io.BytesIO(raw)):
        for clause in frame if isinstance(frame, fastobo.term.TermFrame) else ():
            tag = clause.raw_tag()
            if tag == "name":
                names[str(frame.id)] = clause.name
            elif tag == "is_a" or (tag == "relationship" and str(clause.typedef) == "part_of"):
                edges.add((str(frame.id), str(clause.term)))
    ontology = read_obo(pl.Series(raw.decode().split("\n")), "slim", regulates=False)
    assert dict(ontology.terms["term", "name"].rows()) == names
    ends = (ontology.terms["term"][side] for side in ontology.parents.nonzero())
    assert set(zip(*ends, strict=True)) == edges
