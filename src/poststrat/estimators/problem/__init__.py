"""A survey, a frame and any true results are matched and checked here."""
