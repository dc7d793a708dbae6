"""A fitted model can be read, checked and saved."""
