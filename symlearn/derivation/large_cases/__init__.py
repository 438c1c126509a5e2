"""f in a case so large that its definition would take long. This is for `evaluate`, and no verdict rests on it.

By the definition, a learner with 1,000 actions has some thousands of observations, and 1,000 probabilities after each.
But under Cross' rule f(i) is σᵢ (πᵢ − π̄), which takes one pass over the actions.

choosing        leaves a small case to the core's definition, and any case for which there is no short cut
short_cuts      has the rule proved valid, and tries the three below
swept_motions   for a learner or a protocol, runs the rule for a whole stretch of actions at once
net_flows       for an imitator, works each switch out once, or sweeps those too
one_pass        finds a formula like that of Cross' rule, which the kernel must prove equal to f
sweeping        the domain in which a sweep runs
members         the table that it sweeps
"""
