"""Limits on input, far above real use. Input past one of them is refused at once."""

FILE_BYTES = 2_000_000
CERTIFICATE_BYTES = 100_000_000
ENTRIES = 200_000  # lines and commas in a file
FORMULA_LENGTH = 200_000  # characters
TOTAL_LENGTH = 400_000  # characters in all of a rule's formulas, plain numbers aside
NAMES = 1_000  # parameters, variables of the state and definitions
NESTING = 100  # levels in a formula as it is typed
DIGITS = 1_000  # of a number as it is typed
COMPUTED_DIGITS = 100_000  # of a number such as 0.99^5000
EXPONENT = 1_000  # of anything but a number
ROOT_DEGREE = 100
EXPANDED_SIZE = 100_000  # nodes in a formula, with its definitions written out
ACTIONS = 10_000
SAMPLES = 6
NESTED_LOOPS = 5
SECONDS = 30.0  # the time limit where none is given


class SimulationLimits:
    """A simulation past one of these is refused before its first step."""

    ACTIONS = 100
    PAYOFFS = 100  # different ones, for one action
    STEPS = 10**7
    UPDATES = 10**11  # steps × runs × individuals
    NUMBERS = 10**7  # in one array: the record, one step of all runs, or the responses of a rule
    RESPONSES = 10**6  # numbers in one expected step of a learner: actions × observations
    FACES = 4_096  # sets of actions in use, on each of which `equilibria` looks for rest points
    PARTS = 1_000  # of one step of a protocol, which is refused only when it comes to that step
