"""The mean dynamic of a rule in a game, its rest points, and their stability. `finding.py` sets the order of the work.

mean_dynamic   f in the shares, by running the rule on SymPy's expressions (`symbolic`)
conditions     what a rest point satisfies on one face of the simplex, with a case for each side of each choice
solving        the exact solutions of those, with `rings` for the algebra, `polytopes` and `elimination`
searching      Newton's method from many starts, on the faces that could not be solved
refining       takes what that finds on to many digits
continua       joins the pieces that touch, and says how much of each continuum is Nash
stability      the derivative at a rest point, if there is one, and its eigenvalues
writing        the records

All populations' shares stand in one row. A *place* is an index into it, and a *block* is one population's places. A
*face* is where just the shares of a *support* are positive. A *gap* is the difference whose sign decides a choice.

None of this passes through the kernel. A number that is not rational counts as 0 if an interval of some hundred digits
around it holds 0 (`points`).
"""
