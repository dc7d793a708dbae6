"""An analysis's polls, frames, covariates, results and maps are read and joined here."""
