"""Finds the proof that an author would write of an obligation that is already proved. Nothing here is trusted.

The search's own proof suits a machine: it multiplies everything out, and splits at every choice. An explanation works
on formulas as the author typed them, and keeps her definitions for as long as it can.

1. `plans` is the way in. It starts from the `premises`, and tries each of the `ways` to show the claim. `networks` has
   those for claims about all the flows at once.
2. `unfolding` puts the rule's formulas into the claim, and `letters` keeps the variables of its loops apart.
3. `arguing` seeks one of the `chains`, such as a = b ≥ 0, at each of the `openings` of the rule's definitions. Only
   where it finds none does `splitting` offer cases. A `situation` decides `conditions` from the facts in `cases`, and
   `settling` takes out the choices that this decides. All the cases share one `draft`.
4. `signs` reads a sign off a formula, with `bounds` and `atom_facts`; `readings` has what those three share. Where it
   cannot, `rewriting` seeks a form that shows it: a product of factors, each of which may be a sum of products of known
   facts, from `combinations`, unless `witnesses` show that there is none. `shapes` reads off that a formula is affine,
   is convex or falls. `summing` works out the sums in an identity. All of these calculate with `algebra`, and `writing`
   lays its polynomials out.
5. `confirming` has the kernel prove every link of every chain, and every shape. If it cannot, there is no explanation.

`faults` says what a failure costs. `working` uses the same tools to propose lines for a derivation.
"""
