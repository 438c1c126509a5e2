"""Looks for proofs. Nothing here is trusted: a mistake ends in a step that the kernel rejects.

The search works a goal out as a person would, and splits into cases wherever the next step depends on something
that is not known. To show max(x, y) ≥ x, it asks for the value of max(x, y), which needs to know whether x ≥ y.
If so, the goal is x − x ≥ 0. If not, it is y − x ≥ 0, which follows from x < y. Where the goal comes out false,
the case must be shown impossible, by lemmas and by Z3.

Six words are used throughout.

- A *world* fixes some named actions, all different, and the assumptions. A statement about actions i and j is
  proved in a world where they are one action, and in a world where they are two.
- A *case* is a world with further assumptions, made by splits. It knows the signs of some polynomials, and gives
  the value of a term and the truth of a formula, each with a proof. It raises `Split` where it cannot tell.
- An *atom* is a term that is not taken apart: a variable, σ[i], exp(x), or a sum that cannot be simplified. The
  value of any term is a rational function of atoms.
- A *generic member* stands for all the actions that are not named, or for all the payoffs that an action draws.
  A loop is its terms at the named actions, and a loop over the rest, which is worked out once, for the generic
  member. That is why a proof holds for every n. The generic member has a case of its own, one *level* further in.
- A *style* says which terms are left whole. Less detail makes some proofs short and others impossible, so several
  styles are tried in turn.
- A *budget* limits the cases and Z3's steps. Work is counted and never timed, so every machine finds the same
  proof. A search that gives up raises `Stuck`, with a reason for the user.

Where things are, from the top down:

- `patterns` splits a statement into worlds; `tries` orders the styles; `worlds` keeps what `setting_up` makes.
- `bounding` finds signs and bounds of a formula as it was typed, with no splits.
- `lemmas` rules a case out, through `solver`, which asks Z3, and `arithmetic`, which does without it.
- `terms` works out choices, loops, exp, log and roots.
- `cases` has the case itself, and the splitting of it.
- `proofs` holds steps that wait to be checked. `parts`, `names` and `budget` serve all of these.
"""
