"""Closed forms of a rule's expected motion, and (in `small_steps`) the rule to first order in a small parameter.

A closed form starts as a definition in `quantities`, such as f(i). `proposing` works that out in the cases of a search,
and proposes short formulas. `confirming` keeps one only if the kernel proves it equal to the definition; failing that,
`shortening` falls back on the definition with the rule put in. `cross_check` then compares the form with the core at a
few exact points, and `closed_forms` hands it to the user in a `Derivation`.

Beside the kernel, these are trusted, with the cross-check as a net under them:

- the definitions, in `quantities`, `coefficients` and `gain`, and the premise for using means alone, in `means_only`;
- the claim that is put to the kernel, `confirming.equality`;
- the joining of proved equalities into one form, in `shortening`, `motion_forms` and `coefficients`;
- the two rewritings made after a proof, `opaque_parts.without_marks` and `games`.

The code that proposes, inlines or tidies a formula is not trusted, since the kernel refuses a wrong one.
"""
