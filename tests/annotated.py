"""Small pyramids and annotation files for tests."""

from itertools import pairwise

from netpyramid import Network, Pyramid

OBO = r"""format-version: 1.2

[Term]
id: GO:0000001
name: small \"thing\" {source="x"} ! a comment
namespace: cellular_component
alt_id: GO:0000011
is_a: GO:0000002 ! its kind
relationship: part_of GO:0000003 {source="y"} ! its whole
relationship: regulates GO:0000004
relationship: has_part GO:0000005

[Typedef]
id: part_of
is_a: GO:0000005
""" + "".join(
    f"\n[Term]\nid: GO:{number:07}\nname: {name}\nnamespace: cellular_component\n{more}\n"
    for number, name, more in [
        (2, "kind", ""),
        (3, "whole", "is_a: GO:0000006"),
        (4, "regulated", ""),
        (5, "piece", ""),
        (6, "top", ""),
        (7, "old", "is_obsolete: true\nreplaced_by: GO:0000008"),
        (8, "less old", "is_obsolete: true\nreplaced_by: GO:0000011"),
        (9, "gone", "is_obsolete: true\nconsider: GO:0000001\nreplaced_by: GO:0000009"),
    ]
)


def gaf_row(gene, term=1, *, symbol=None, qualifier="enables", code="IDA", synonyms=""):
    cells = ["DB", gene, symbol or f"{gene}sym", qualifier, f"GO:{term:07}", "REF:1", code, "", "C"]
    return "\t".join([*cells, "", synonyms, "protein", "taxon:9606", "20200101", "DB", "", ""])


def write(folder, name, *lines):
    (folder / name).write_text("\n".join(lines) + "\n")
    return folder / name


def chain(names):
    return Network.from_links(*zip(*pairwise(names), strict=True))


def pyramid_of(size, *levels):
    """A chain of nodes 0, 1, …, with each level given as a list of member lists."""
    labels = [{node: i for i, nodes in enumerate(level) for node in nodes} for level in levels]
    return Pyramid.from_labels(chain(range(size)), labels)
