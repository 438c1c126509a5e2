"""`region`: the values of some parameters at which a rule is valid and has a property.

A value is put *in* by a proof, and ruled *out* by a failure. Take the rule B = a, and the property `valid`.

1. The whole line is put to the checker, which finds that some probability is negative at one value of a.
2. That one failure is *widened* to all the values at which the same obligation fails. They are a < 0 and a > 1.
3. What is left, 0 ≤ a ≤ 1, is put to the checker, and proved.

Only the kernel puts a value in. Widening is outside the kernel, so each part that it rules out must also hold a
counterexample that the core has replayed. The same steps serve any number of parameters: only the *space* differs.

Read the files in this order:

answers       the records, and the second sweep that finds the best members
spaces        what a sweep needs to know of sets of values
sweep         chooses which part to try next, until each value is in, out or given up
checking      puts one part to the checker
widening      goes from a refutation to the obligations whose failure rules values out
failures      finds the values at which one obligation fails
branches      splits a formula into branches, in each of which it is some conditions on polynomials
certainty     tells when a solution of those conditions is a real point
solving       asks Z3 for one, which is called a *spot*

line          the space of one parameter
intervals     its sets
projection    finds the values of the parameter at which the conditions have a solution
cuts          finds the values at which that answer may change
writing       writes intervals in the formula language

joint         the space of several
pieces        its sets
elimination   goes from one solution of the conditions to values of the parameters that all have one
covering      guesses a short description of a set
inequalities  writes pieces in the formula language
"""
