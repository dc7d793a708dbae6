"""Each module builds the tables of one level of area."""
