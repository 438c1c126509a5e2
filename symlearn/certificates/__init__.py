"""Certificates: the kernel's proofs as a file, and their replay against a rule."""
