"""Multilevel models are fitted here, by maximum likelihood or as a posterior."""
