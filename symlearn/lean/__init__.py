"""Writes a rule's verdicts as one file for Lean 4. Nothing here is trusted: Lean checks all of it.

A file has the papers' definitions (from `library/`), the rule, the library's lemmas, the proofs, and the theorems.
Terms are written in two ways. A reader sees *ordinary notation*, and the proofs use the *kernel's spelling*:

    ordinary     σ i - σ i * x ≥ 0
    kernel's     sign .ge (plus (plus (σ i) (times (num K (-1) 1) (times (σ i) x))) (times (num K (-1) 1) (num K 0 1)))

    module          job
    `outline`       reads the rule as the kernel does, but keeps each definition as a call
    `notation`      ordinary notation; `rule_text` writes the rule in it
    `spelling`      the kernel's spelling
    `steps/`        translates a theorem of the kernel, step by step
    `bridge`        proves that a formula in ordinary notation says what the kernel's does
    `obligations`   states one obligation in ordinary notation, and proves it by the two above
    `theories/`     for each kind of rule, which lemma of the library makes a property of which obligations
    `refutations`   writes the setting of a counterexample, with `data`; `ties` foresees what Lean cannot work out
    `exporting`     goes through the verdicts; `document` puts the file together
"""


class Unexportable(Exception):
    """A verdict cannot be written in Lean. The message says why, for the user."""
