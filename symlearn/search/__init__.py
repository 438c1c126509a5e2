"""Looks for proofs. Nothing here is trusted: a mistake ends in a step that the kernel rejects."""
