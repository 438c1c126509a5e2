"""Closed forms of a rule's expected motion, and (in `small_steps`) the rule to first order in a small parameter.

A closed form starts as a definition in `quantities`, such as f(i). `proposing` works that out in the cases of a search,
and proposes short formulas. `confirming` keeps one only if the kernel proves it equal to the definition; failing that,
`shortening` falls back on the definition with the rule put in. `cross_check` then compares the form with the core at a
few exact points, and `closed_forms` hands it to the user in a `Derivation`.

Beside the kernel, these are trusted: the definitions (`quantities`, and those in `coefficients` and `gain`), the claim
put to the kernel (`confirming.equality`), the premise for replacing payoffs by their means (`means_only`), and the two
rewritings made after a proof (`opaque_parts.without_marks` and `games`). The cross-check is a net under them. A mistake
in the code that proposes or tidies a formula can only leave a longer one.
"""
