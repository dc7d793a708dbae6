"""`poststrat check` finds all that can be known to be wrong without a fit."""
