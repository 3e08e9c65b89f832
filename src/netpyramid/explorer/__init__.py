"""The offline explorer."""
