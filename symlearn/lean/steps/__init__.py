"""Translates the kernel's theorems. Each rule of the kernel becomes the Lean term that retraces it, with no search."""
