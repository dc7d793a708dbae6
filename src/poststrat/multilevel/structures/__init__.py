"""The effects of a term may be independent, correlated, a walk, on a map or heavy-tailed."""
