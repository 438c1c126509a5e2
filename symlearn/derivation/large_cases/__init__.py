"""f in a case so large that its definition would take long. This is for `evaluate`, and no verdict rests on it.

By the definition, a learner with 1,000 actions has some thousands of observations, and 1,000 probabilities after each.
But under Cross' rule f(i) is σᵢ (πᵢ − π̄), which takes one pass over the actions.

choosing     leaves a small case to the core's definition, and any case for which there is no short cut
short_cuts   has the rule proved valid, and tries the two below
one_pass     finds such a formula, which the kernel must prove equal to f
net_flows    for an imitator, works each switch out once, and not once for every response that holds it
"""
