"""One self-contained offline HTML page, also shown in notebooks."""

from netpyramid.explorer.alluvial import show_history, write_history
from netpyramid.explorer.report import show, write_html

__all__ = ["show", "show_history", "write_history", "write_html"]
