"""Whether a rule moves toward a stochastically dominant action (Oyarzun and Sarin 2013; Oyarzun and Ruf 2009).

The argument is the same for both orders and for every source. If every action is drawn alike, the dominant actions
neither gain nor lose. Make the others worse, one draw at a time. The dominant actions do not lose from that, provided
that what flows into them has the right *shape* in that draw's payoff:

- for first-order dominance, it never rises with the payoff;
- for less risk, it is convex in the payoff, so that a spread of the payoff raises its mean.

shapes      those two, as claims
learners    the conditions for a learner
imitators   the conditions for an imitator
bandits     from the failure of a condition to a bandit with a dominant action
"""
