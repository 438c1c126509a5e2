"""`limit`: a rule to first order in a small parameter.

The Fermi rule switches with probability 1 / (1 + exp(−β (y − x))). To first order in β that is 1/2 + β (y − x) / 4,
which is again a rule, and can be checked like any other. `first_order` leads the work:

1. `rule_file` says which formulas of the rule are to be expanded, and `parts` cuts each into its cases, the *parts*.
2. `coordinates` writes a state of weights through the mixed strategy, where it can.
3. `degrees` sees whether the rule is plainly affine in the parameter, so that nothing is dropped.
4. `expansion` finds the coefficients of each part, by running it over `series` or `written_series`.
5. `rule_file` writes those as a new rule, with the help of `todays_strategy` and `declarations`.
6. The kernel has no series, so that rule is not proved right: `cross_check` compares the two rules in the core.

`mean_dynamic` then derives f and the gain from it, and `bounds` says how small the parameter must be, with the help of
`extremes`. `truncating` puts the three together.
"""
