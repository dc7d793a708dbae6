"""A method is a list of terms, priors and components, which is fitted here."""
