"""Results that neither paper has, and on which the checker relies."""
