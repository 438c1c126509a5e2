"""The only maker of a theorem. `docs/reference/kernel.md` lists its rules, and all else that is trusted."""
