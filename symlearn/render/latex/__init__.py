"""Results as mathematics. They are set out once, as blocks, which are then written as LaTeX or as Markdown."""
