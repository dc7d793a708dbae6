"""These are the priors of coefficients and standard deviations, usual or stated."""
