"""This package holds Ornstein's stack of learners."""
