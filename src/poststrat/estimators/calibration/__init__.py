"""Estimates are corrected here by results that are known."""
