"""Turns a theorem into what a reader, a certificate or another solver is given. Nothing here is trusted.

`recorder` follows a search and makes its `Step`, which `stating` begins. The step can carry three more things:

- An explanation, for a reader. `explaining` finds it, and has the kernel confirm it.
- A transcript, for a certificate. `transcripts` writes the kernel's steps as JSON, and replays them.
- Queries, for another solver. `scripts` writes the proof's arithmetic as SMT-LIB, with `identities` and `smtlib`.

For closed forms, `readback` turns the kernel's terms into formulas, and `factoring` lays out their arithmetic.
"""
