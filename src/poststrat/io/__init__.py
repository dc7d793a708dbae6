"""This package reads every kind of table, and writes files whole or not at all."""
