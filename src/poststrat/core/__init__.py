"""Every other package stands on these errors, limits, settings, columns, geography and strata."""
