"""The one prover. It runs a claim on symbols, follows every branch, and shows that no branch can make it fail."""
