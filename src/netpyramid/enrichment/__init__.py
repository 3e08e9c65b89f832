"""Name modules by function."""
