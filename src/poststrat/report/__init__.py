"""This package makes pages, maps and plots, and knows no particular study."""
