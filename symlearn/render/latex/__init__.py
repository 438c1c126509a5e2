"""Results as mathematics. They are set out once, as blocks, which are then written as LaTeX or as Markdown.

1. `pages` and `summaries` choose what goes on a page.
2. They call a writer for each topic: `rules`, `derivations`, `regions`, `cases`, `scopes` and `verdicts`. A verdict's
   proof is written by `notation`, `steps` and `deductions`. The words that depend on the property are in `statements`.
3. A writer adds sentences, displays and `tables` to a `Sheet`.
4. The sheet has `formulas` print each formula as a row of pieces, with the page's `symbols` and `abbreviations`.
   `line_breaking` and `displays` fit the rows to the page.
5. What results is a list of `blocks`, for `source` or `render/markdown.py` to write out.
"""
