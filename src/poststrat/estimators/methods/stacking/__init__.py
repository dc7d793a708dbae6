"""This is Ornstein's stack of learners."""
