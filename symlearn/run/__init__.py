"""Runs the engine in worker processes, so that a time limit is hard and a crash costs one verdict."""
