"""Looks for an exact point at which an obligation fails.

`probes` tests one point. `sampling` tries random ones, made of `draws`. `guesses` reads them off the dead ends of a
search, `descent` moves one towards a failure, and `resizing` changes its number of actions.
"""
