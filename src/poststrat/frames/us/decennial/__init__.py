"""Frames up to 2007 are fitted to pinned tables of the decennial censuses."""
