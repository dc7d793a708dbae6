"""This package holds the study folder that `poststrat init` writes."""
