"""This package serves the Snakefile and its scripts. Nothing else imports it."""
