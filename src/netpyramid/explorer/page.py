"""Assemble a self-contained page from the files in `assets/`, d3 and some data."""

import base64
import html
import json
import re
from collections.abc import Mapping
from importlib.resources import files
from string import Template
from typing import Any

import numpy as np

_IMPORT = re.compile(r'^import (\{[^}]+\}) from "\./([^"]+)";', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:const|function) (\w+))", re.MULTILINE)


def render_page(name: str, title: str, data: Mapping[str, Any]) -> str:
    """One HTML document from `assets/NAME.html`, `NAME.css` and `NAME.js` with its imports.

    The scripts get `data` from `readData()` in `data.js`, with NumPy arrays as typed arrays.
    They may use `import { a, b } from`, `export const` and `export function`.
    """
    return Template(_read("assets/page.html")).substitute(
        title=html.escape(title),
        styles=_read("assets/theme.css") + _read(f"assets/{name}.css"),
        body=_read(f"assets/{name}.html"),
        data=_embedded(data),
        licence=_read("vendor/d3.LICENSE"),
        d3=_read("vendor/d3.min.js"),
        script="const scripts = {};\n" + _bundle(f"{name}.js", set()),
    )


def _read(path: str) -> str:
    return files("netpyramid.explorer").joinpath(path).read_text(encoding="utf-8")


def _bundle(script: str, seen: set[str]) -> str:
    """A module's text after that of the modules it imports, each once and in its own block."""
    if script in seen:
        return ""
    seen.add(script)
    source = _read(f"assets/{script}")
    imported = "".join(_bundle(other, seen) for _, other in _IMPORT.findall(source))
    body = _EXPORT.sub(r"\1", _IMPORT.sub(r'const \1 = scripts["\2"];', source))
    exported = ", ".join(name for _, name in _EXPORT.findall(source))
    return f'{imported}{{\n{body}scripts["{script}"] = {{ {exported} }};\n}}\n'


def _embedded(data: Mapping[str, Any]) -> str:
    """JSON without a `<`, so that no name can end the script element or open a comment."""
    text = json.dumps(data, default=_packed, allow_nan=False, separators=(",", ":"))
    return text.replace("<", "\\u003c")


def _packed(array: Any) -> dict[str, str]:
    """An array as little-endian bytes in base64, whole numbers in the narrowest type that fits."""
    dtype = array.dtype
    if dtype.kind != "f":
        reach = max(int(array.max(initial=0)), -int(array.min(initial=0)))
        dtype = np.min_scalar_type(-reach - 1)
    raw = array.astype(dtype.newbyteorder("<")).tobytes()
    return {"dtype": dtype.name, "base64": base64.b64encode(raw).decode()}
