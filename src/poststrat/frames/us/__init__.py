"""This package builds frames and tables of US areas. config/us_levels.yaml lists the levels."""
