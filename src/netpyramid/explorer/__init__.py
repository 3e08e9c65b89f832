"""One self-contained offline HTML page, also shown in notebooks."""

from netpyramid.explorer.report import show, write_html

__all__ = ["show", "write_html"]
