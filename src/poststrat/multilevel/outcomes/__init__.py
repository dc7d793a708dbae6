"""A survey's answers become the rows of a likelihood here."""
