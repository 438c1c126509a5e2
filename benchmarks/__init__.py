"""Measures symlearn, beside what a researcher would do without it. Run `python -m benchmarks --help`."""
