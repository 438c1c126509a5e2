"""`region`: the values of a parameter at which a rule has a property.

Read the files in this order:

intervals    sets of values. A `Line` is any finite union of intervals, a `Piece` is one interval, and a `Cell` is
             one of the open intervals and single points into which some cuts divide the reals
sweep        puts intervals to the checker, until each value is proved, ruled out or given up
failures     widens one failure of an obligation to all the values at which it fails, branch by branch
projection   finds the values of the parameter at which the polynomial conditions of one branch have a solution
"""
