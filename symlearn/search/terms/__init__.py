"""How a case works out each kind of term that is not arithmetic.

Each method takes a case and a term, and gives an `Outcome`: a simpler term that is equal to it, or else the facts
about it as an atom. `setting_up.METHODS` lists them.
"""
