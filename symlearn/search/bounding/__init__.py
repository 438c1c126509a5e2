"""Signs and bounds of a formula as it was typed."""
