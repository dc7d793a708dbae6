"""The studies run the estimators where the truth is known, and score them."""
