"""The functions that Python users call. The command line is a thin layer over them.

Each reads its arguments, hands a job to a worker process, and makes a record of the answers.
"""

from symlearn.api.certifying import certify, verify
from symlearn.api.checking import check, compare, region
from symlearn.api.claims import prove
from symlearn.api.deriving import derive, evaluate, limit
from symlearn.api.lean import export_lean
from symlearn.api.options import Options, RuleLike, prepared

__all__ = [
    "Options",
    "RuleLike",
    "certify",
    "check",
    "compare",
    "derive",
    "evaluate",
    "export_lean",
    "limit",
    "prepared",
    "prove",
    "region",
    "verify",
]
