"""How a case works out each kind of term that is not arithmetic."""
