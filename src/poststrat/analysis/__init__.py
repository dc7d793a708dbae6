"""This package holds the settings, plan, check and run of a user's own study."""
