"""Frames and tables of areas in the United States. config/us_levels.yaml lists the levels."""
