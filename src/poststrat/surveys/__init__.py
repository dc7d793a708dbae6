"""This package recodes raw polls into the shared vocabulary, by recipes written in YAML."""
