"""One case of a proof: what is known in it, what terms come to, and how it splits.

It is built in layers. `polynomials` has the ring of atoms. `sign_table` records the signs of polynomials, and
`knowledge` derives more. `case` adds terms and formulas, through `evaluating`, `deciding` and `learning`.
`splitting` drives it all.
"""
