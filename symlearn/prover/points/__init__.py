"""Looks for an exact point at which an obligation fails. Three words are used throughout.

- A *setting* is a number of actions, with values for the rule's parameters and state that the assumptions allow.
- A *point* is a setting with, where the obligation reads them, a bandit and the shares of the peers.
- A *probe* is a point with values for the obligation's own variables, such as i = 2 and x = 1/2. That is all that it
  takes to work the obligation out.

`probes` tests one probe. `sampling` tries random ones, made of `draws`. `dead_ends` follows up a search that is stuck:
`guesses` reads probes off the solver's model, which `true_functions` may first correct, and `descent` moves one towards
a failure. `resizing` changes a probe's number of actions, and `crowds` tries a few points that have many.
"""
