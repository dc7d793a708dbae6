"""Frames from 2008 are fitted to pinned tables of the American Community Survey."""
