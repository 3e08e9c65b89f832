from concurrent.futures import ThreadPoolExecutor

import polars as pl
import pytest

from tests.strategies import ring_of_cliques


@pytest.fixture
def network(tmp_path):
    rows = [f"p{a}\tp{b}\n" for a, b in ring_of_cliques(12, 8) if (a, b) != (2, 3)]
    path = tmp_path / "network.tsv"
    path.write_text("".join(rows))
    return path


def read(path):
    return pl.read_csv(path, separator="\t")


@pytest.mark.parametrize("method", ["learned", "resource-allocation", "strata", "hac-q"])
def test_predict_writes_the_best_pairs_with_their_evidence(cli, network, tmp_path, method):
    output = tmp_path / "new" / "pairs.tsv"
    status, _, said = cli("predict", network, "--top", 5, "--method", method, "-o", output)
    table = read(output)
    assert (status, len(table), table.columns[:3]) == (0, 5, ["source", "target", "score"])
    assert table.select("source", "target", "shared_partners").row(0) == ("p2", "p3", 6)
    assert table["module"][0]
    assert ("Expected precision" in said) == (method == "learned")


def test_predict_scores_given_pairs_best_first(cli, network, tmp_path):
    asked, output = tmp_path / "asked.csv", tmp_path / "pairs.tsv"
    asked.write_text("Gene A,Gene B\nnobody,p2\np2,p50\np3,p2\np4,p5\n")
    options = "--pairs", asked, "--method", "common-neighbours", "-o", output
    status, _, said = cli("predict", network, *options)
    assert (status, "'nobody'" in said) == (0, True)
    assert read(output).select("source", "score", "known").rows() == [
        ("p3", 6, False),
        ("p4", 6, True),
        ("p2", 0, False),
        ("nobody", None, None),
    ]


def test_bad_requests_end_with_a_message_and_spare_the_input(cli, network, tmp_path):
    before, asked, output = network.read_text(), tmp_path / "asked.tsv", tmp_path / "pairs.tsv"
    asked.write_text("p1\tp2\np3\tp9\np4\n")
    for options, message in [
        (("-o", network), "would replace"),
        (("-o", tmp_path), "is a folder"),
        (("-o", output, "--method", "magic"), "no method 'magic'"),
        (("-o", output, "--pairs", asked), "line 3"),
        (("-o", output, "--pairs", asked, "--top", 3), "not both"),
    ]:
        status, _, said = cli("predict", network, *options)
        assert (status, message in said) == (2, True)
    assert (network.read_text(), output.exists()) == (before, False)


def test_evaluate_writes_tables_and_curves(cli, network, tmp_path):
    options = "--method", "l3", "--method", "hac-q", "--splits", 2, "-o", tmp_path / "out"
    status, _, said = cli("evaluate", network, *options)
    summary = read(tmp_path / "out" / "evaluation.tsv")
    assert (status, summary["method"].to_list()) == (0, ["l3", "hac-q"])
    assert f"{summary['average_precision'][0]:.3f}" in said
    assert len(read(tmp_path / "out" / "splits.tsv")) == 4
    assert len(read(tmp_path / "out" / "curves.tsv")) == 400
    assert "hac-q" in (tmp_path / "out" / "curves.svg").read_text()


def test_evaluate_gives_the_local_result_on_a_scheduler(cli, network, tmp_path, monkeypatch):
    sent = []

    class Workers(ThreadPoolExecutor):
        def submit(self, work, split):
            sent.append(split)
            return super().submit(work, split)

    monkeypatch.setattr("netpyramid.cli.options.Cluster", lambda address: Workers(2))
    for name, extra in {"local": [], "spread": ["--scheduler", "somewhere"]}.items():
        options = "--method", "l3", "--splits", 3, "-o", tmp_path / name, *extra
        assert cli("evaluate", network, *options)[0] == 0
    assert sent == [0, 1, 2]
    assert (tmp_path / "spread/splits.tsv").read_text() == (
        tmp_path / "local/splits.tsv"
    ).read_text()
