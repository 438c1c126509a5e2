"""Looks for proofs. Nothing here is trusted: a mistake ends in a step that the kernel rejects.

The search works a goal out as a person would, and splits into cases wherever the next step depends on something
that is not known. To show max(x, y) ≥ x, it asks for the value of max(x, y), which needs to know whether x ≥ y.
If so, the goal is x − x ≥ 0. If not, it is y − x ≥ 0, which follows from x < y. Where the goal comes out false,
the case must be *closed*, which is to show it impossible, by lemmas and by Z3.

Terms and formulas are the kernel's, and the table in `kernel/terms.py` lists their kinds. A comparison a ≥ b is
written as "a − b has one of the signs {0, 1}", so its `args[0]` is a − b and its `value` is that set.

Words for actions:

- A *label* is the number of an action, from 1 to n. A rule that speaks of σ[2] uses the label 2.
- A *named action* is one that the proof treats by itself: a label, or a variable for an action such as the i of
  the statement. The other actions are *the rest*. (A term of the kind `named` is something else: a part that is
  marked so that it may be left whole.)
- A *generic member* stands for each of the rest, or for each payoff that an action draws. A loop, such as a sum, is
  its terms at the named actions and a loop over the rest, which is worked out once, for the generic member. That
  is why a proof holds for every n. The code calls the generic member `element`, and its set `among`.
- A *witness* is a member that is known to exist, such as one at which a maximum is attained.

Words for the parts of a proof:

- A *pattern* says which of a statement's actions coincide, and whether any action is left unnamed. A statement
  about i and j is proved once for i = j, and once for i ≠ j.
- A *world* is where one pattern is searched. It fixes the named actions, all different, and the assumptions.
- A *case* is a world with further assumptions, its *decisions*, which splits have made. It gives the value of a
  term and the truth of a formula, each with a proof, and raises `Split` where it cannot tell. A generic member has
  a case of its own, one *level* further in.

Words for terms:

- An *atom* is a term that is not taken apart: a variable, σ[i], exp(x), or a sum that cannot be simplified.
- The *value* of a term is its normal form: a rational function of atoms, in lowest terms. So (x² − 1) / (x − 1) and
  x + 1 have one value where x ≠ 1. A term is *plain* if it is that normal form, written out.
- A *choice* is an `if`, or the larger of two terms.
- A *literal* is a fact about the sign of one polynomial in atoms, such as x y − 1 > 0. It is what a case records.

Words for effort:

- A *style* says which terms are left whole, as atoms. Less detail makes some proofs short and others impossible,
  so several styles are tried in turn.
- A *budget* limits the cases and Z3's steps. Work is counted and never timed, so every machine finds the same
  proof. A search that gives up raises `Stuck`, with a reason for the user.
- A *glance* is one short question to Z3.

Where things are, from the top down:

- `patterns` splits a statement into worlds. `trying` searches one world, in the ways that `tries` lists. `worlds`
  keeps what `setting_up` makes.
- `bounding` finds signs and bounds of a formula as it was typed, with no splits.
- `lemmas` closes a case, through `solver`, which asks Z3, and `arithmetic`, which does without it.
- `terms` works out choices, loops, exp, log and roots.
- `cases` has the case itself, and the splitting of it.
- `proofs` holds steps that wait to be checked, and explains how to read them. `parts`, `names`, `budget` and
  `obstacles` serve all of these.
"""
