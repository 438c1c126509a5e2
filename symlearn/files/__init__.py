"""Reads the TOML and JSON that people save, and writes output files safely."""
