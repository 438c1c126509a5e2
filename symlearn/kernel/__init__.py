"""The only maker of a theorem. `docs/kernel.md` lists its rules, and all else that a `proved` rests on."""
