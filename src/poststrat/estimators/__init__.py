"""This package turns a survey and a frame into estimates by area."""
