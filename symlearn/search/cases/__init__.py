"""One case of a proof: what is known in it, what terms come to, and how it splits."""
