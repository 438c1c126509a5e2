"""`limit`: a rule to first order in a small parameter.

`first_order` leads. `rule_file` lists the parts of the rule, `expansion` finds their coefficients by running them over
`series`, and `rule_file` writes those as a new rule. The kernel has no series, so that step is not proved:
`cross_check` compares the two rules in the core. `bounds` then says how small the parameter must be.
"""
