"""A fit's draws become predictions for the cells of a frame here."""
