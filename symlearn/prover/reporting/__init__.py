"""Turns a theorem into what a reader, a certificate or another solver is given."""
