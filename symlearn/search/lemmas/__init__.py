"""Rules a case out, with more and more lemmas."""
