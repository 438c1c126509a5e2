"""Schlag (1996), Which one should I imitate?"""
