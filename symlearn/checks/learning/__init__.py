"""The properties of a learning rule (Börgers, Morales and Sarin), each as a list of conditions.

An unbiased rule usually moves by *flows* between actions, and then every property is a question about those. What
differs with the learner's source is only how the flows are found, and why they describe her.

notation       how obligations speak of a learner, and of her flows
validity       every response is a distribution
own_draw       she sees her own payoff alone: Proposition 1
forgone        she sees every action's payoff
peers          she sees some peers
flows          the conditions on the flows, with `networks` for those on all of them at once
definitions    the properties as they are defined, for a rule that has no flows
properties     puts these together
"""
