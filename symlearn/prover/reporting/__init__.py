"""Turns a theorem into what a reader, a certificate or another solver is given. Nothing here is trusted.

`recorder` follows a search and makes its `Step`, which `stating` begins. The step can carry three more things:

- Branches, for a reader. `branches` describes each case of the proof by the quantities that `exhibits` chooses.
  `readback` turns the kernel's terms into formulas of the rule language, and `factoring` lays out their arithmetic.
- A transcript, for a certificate. `transcripts` writes the kernel's steps as JSON, and replays them.
- Queries, for another solver. `scripts` writes the proof's arithmetic as SMT-LIB, with `identities` and `smtlib`.
"""
