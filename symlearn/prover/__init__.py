"""Settles obligations: the small claims to which `checks` reduces a property. From the top down:

- `strategy` decides which numbers of actions to try, and when to look for a failure in place of a proof.
- `plans` chooses how the search should go about one obligation, for one range of n.
- `attempts` runs one search, and follows up its dead ends with `points`, which looks for an exact failure.
- `ledger` keeps the kernel's theorems, and alone says what they prove. The modules above it are not trusted.
- `reporting` turns a theorem into what a reader, a certificate or another solver is given.

`subject` is the rule that obligations are about, and `hasty` has the provers that do less than all this.
"""
