"""Closed forms of a rule's expected motion, and (in `small_steps`) the rule to first order in a small parameter.

A *quantity* is something that the papers define, such as f(i), the expected change in the share of action i. A *form*
is a formula for it in the rule's own names, and it is *confirmed* once the kernel has proved the two equal. A *label*
is the number of an action. Where a rule singles out every action by its label, a form has one formula for each.

A form takes this path:

1. `quantities` holds its definition.
2. `proposing` works that out by algebra, and proposes short formulas. It uses `case_by_case`, `case_domain`,
   `complements` and `pieces`, and passes over a rule that counts `ties`.
3. `confirming` puts a formula to the kernel, with a short cut in `by_syntax`.
4. `shortening` keeps the shortest that is confirmed. If none is, `definition_forms` writes out the definition with
   the rule put in. It uses `inlining`, `verbatim`, `kernel_reading`, `opaque_parts` and `tidying`.
5. `polish` regroups that as a paper would, again with the kernel's leave.
6. `cross_check` compares the form with the core, by the `trials` at a few `trial_points`.
7. `closed_forms` hands it to the user in a `Derivation`, with the `lines` that lead to it and their `reasons`.

`motion_forms` chooses the forms of f and of the `gain`, with the help of `means_only`, `replicator`, `flows`,
`shapes` and `through_softmax`. Where more than the means of forgone payoffs matters, `worlds` takes the mean of its
forms for sure payoffs. `coefficients` and `games` give the other forms. `large_cases` puts a form of f to use, so
that `evaluate` is quick with many actions.

Beside the kernel, these are trusted, with the cross-check as a net under them:

- the definitions, in `quantities`, `motion_forms`, `coefficients` and `gain`, and the premise for using means alone, in
  `means_only`;
- the claim that is put to the kernel, `confirming.equality`;
- the joining of proved equalities into one form, in `shortening`, `definition_forms`, `motion_forms`,
  `through_softmax` and `coefficients`;
- the rewritings made after a proof: `without_marks` and `without_idle_tests` in `opaque_parts`, `worlds.over_worlds`
  and `games`.

The code that proposes, inlines, tidies or polishes a formula is not trusted, since the kernel refuses a wrong one.
"""
