import io
import json
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl
import pytest

from netpyramid import InputError, Network, Pyramid, load, save
from netpyramid.pyramid import Links, Overlaps

SAVED = Path(__file__).with_name("archives")


def everything():
    """A pyramid that uses every part of the format."""
    names = ["nan", "007", "7", "β-cat", 'a"b', "=1+1", "NA"]
    layers = {
        "physical": Network.from_links(names[:5], names[1:6], [0.5, 1, 2, 3, 4], directed=True),
        "genetic": Network.from_links(names[1:3], names[:2], nodes=["NA"], directed=True),
    }
    network = Network.from_layers(layers).with_provenance({"inputs": [{"name": "x.tsv"}]})
    pyramid = Pyramid.from_labels(network, [[0, 0, 1, 1, 2, 2, -1], [0, 0, 0, 0, 1, 1, -1]])
    one, two = np.array([1], np.int32), np.array([2], np.int32)
    return replace(
        pyramid,
        q_values=np.array([0.01, 1e-300, np.nan, 1]),
        names=("top", None, "β", "x"),
        own_links=Links(one, one, two, np.array([0.25])),
        backbone_links=Links(one - 1, one, two, np.array([1.5])),
        overlapping=Overlaps(one, two, np.array([0.75])),
        merge_tree=np.array([[i + 6 * (i > 0), i + 1, i, i + 2] for i in range(6)], float),
        embedding=np.arange(14, dtype=np.float32).reshape(7, 2),
    ).with_tables(stability=pl.DataFrame({"module": ["M1", None], "stability": [0.5, None]}))


def assert_same(found, expected):
    assert found.network == expected.network
    assert found.provenance == expected.provenance
    assert found.network.provenance == expected.network.provenance
    for table in ("membership", "modules", "links", "backbone", "overlaps"):
        assert getattr(found, table)().equals(getattr(expected, table)())
    assert np.array_equal(found.merge_tree, expected.merge_tree)
    assert np.array_equal(found.embedding, expected.embedding)
    assert found.tables["stability"].equals(expected.tables["stability"])


def edited(folder, name, content):
    path = folder / "edited.zip"
    with zipfile.ZipFile(SAVED / "1.0.zip") as original, zipfile.ZipFile(path, "w") as copy:
        for entry in original.namelist():
            copy.writestr(entry, content if entry == name else original.read(entry))
    return path


def npy(array):
    buffer = io.BytesIO()
    np.save(buffer, array)
    return buffer.getvalue()


def test_everything_survives_saving(tmp_path):
    save(everything(), tmp_path / "pyramid.zip")
    assert_same(load(tmp_path), everything())


def test_an_archive_of_format_1_0_always_opens():
    assert_same(load(SAVED / "1.0.zip"), everything())


def test_only_a_later_major_version_is_refused(tmp_path):
    def with_version(*version):
        header = json.dumps({"format": "netpyramid", "version": version, "arrays": []})
        return edited(tmp_path, "format.json", header)

    assert_same(load(with_version(1, 9)), everything())
    with pytest.raises(InputError, match="Upgrade netpyramid"):
        load(with_version(2, 0))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("network.json", "{"),
        ("pyramid.json", "[" * 100_000),
        ("labels.npy", npy(np.full((1, 7), 10**9, np.int32))),
        (
            "labels.npy",
            npy(np.zeros((1, 7), np.int32)).replace(b"(1, 7), }      ", b"(1000000000,7)}"),
        ),
        ("q_values.npy", npy(np.array([None]))),
        ("layers/0/target.npy", npy(np.arange(5) + 99)),
        ("overlapping/module.npy", npy(np.array([99]))),
        ("merge_tree.npy", npy(np.full((6, 4), 1e9))),
        ("tables.json", '{"../x": []}'),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_damaged_entry_is_a_plain_error(tmp_path, name, content):
    with pytest.raises(InputError, match="damaged"):
        load(edited(tmp_path, name, content))


def test_any_cut_or_flipped_byte_gives_the_pyramid_or_a_plain_error(tmp_path):
    whole, path = (SAVED / "1.0.zip").read_bytes(), tmp_path / "damaged.zip"
    for at in range(0, len(whole), 23):
        for content in (whole[:at], whole[:at] + bytes([whole[at] ^ 0xFF]) + whole[at + 1 :]):
            path.write_bytes(content)
            try:
                found = load(path)
            except InputError:
                continue
            assert_same(found, everything())
