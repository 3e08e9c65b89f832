"""Each format becomes a `Listing` of rows, which `assemble` filters into a `Network`."""
