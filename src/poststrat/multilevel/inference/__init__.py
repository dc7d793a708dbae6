"""These modules find the maximum of the likelihood, and sample the posterior."""
