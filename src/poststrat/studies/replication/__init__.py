"""The report on every study that has run has a page, claims and a database."""
