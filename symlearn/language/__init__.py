"""The formula language: one syntax tree, its parser and printer, and its one interpreter."""
