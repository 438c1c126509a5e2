"""For each kind of rule: how a property is stated, which lemma of the library proves it, and from which obligations.

An obligation is the check's own wherever the library can use that, so that its proof is the one behind the verdict.
Where the library asks for another, the same search proves it.
"""
