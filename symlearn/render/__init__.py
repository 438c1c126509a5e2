"""Shows results. Nothing here calculates: every renderer reads the same records."""
