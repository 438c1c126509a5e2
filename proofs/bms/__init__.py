"""Börgers, Morales and Sarin (2001), Expedient and Monotone Learning Rules."""
