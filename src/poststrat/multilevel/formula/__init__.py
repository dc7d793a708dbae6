"""Formulas are read here into fixed effects and random terms."""
