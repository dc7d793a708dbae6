"""This package fetches public data: pinned files, NHGIS extracts and Census API tables."""
