"""Each pinned source is parsed into one tidy table."""
