"""Rewrites a confirmed form as a paper would have it. Nothing here is trusted: the kernel confirms each rewriting.

The search's algebra gives a normal form, in which everything is multiplied out. An author regroups that:

    Σ σₖ² πₖ² − 2 π̄ Σ σₖ² πₖ + π̄² Σ σₖ²       Σ σₖ² (πₖ − π̄)²
    a + b + c − (b + 2 c) y + c y²            a + b (1 − y) + c (1 − y)², if that is how she typed it
    exp(hᵢ + t) / Σ exp(hₖ)                   σᵢ exp(t), if she chooses by that softmax

`polishing` leads the work. `expanding` reads a formula as one of the `polynomials`, in each of a few bases, with the
help of `softmax`. `regrouping` writes each back in the way that has the least `length`. `letters` names
the variables of loops. `extremes` puts back a max or a min that algebra has split, `conditions` a test as she typed it,
and `guards` drops a case that never occurs. `typed` lists what she typed.

SymPy's `factor` and `collect` do not move terms into or out of a sum over the actions, which is most of this job, and
importing it would double the time of `derive`. FLINT does the factoring.
"""
