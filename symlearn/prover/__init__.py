"""Settles obligations: the small claims to which `checks` reduces a property. From the top down:

- `strategy` decides when to look for a proof, and when for a failure. Its answer is a `settled.Settled`.
- `size_by_size` takes the numbers of actions (`sizes`) in parts, where no one proof covers them all.
- `ways` tries an obligation directly and by its routes, for one range of n.
- `plans` chooses how the search should go about one obligation, for one range of n.
- `attempts` runs one search, and follows up its dead ends with `points`, which looks for an exact failure.
- `ledger` keeps the kernel's theorems, and alone says what they prove. The modules above it are not trusted.
- `reporting` turns a theorem into what a reader, a certificate or another solver is given.

`subject` is the rule that obligations are about, and `hasty` has the provers that do less than all this.
"""
