"""Results as mathematics. They are set out once, as blocks, which are then written as LaTeX or as Markdown.

`pages` and `summaries` choose what goes on a page. They call a writer for each topic (`rules`, `derivations`,
`verdicts`, `steps`, `branches`, `cases`), which adds sentences and displays to a `Sheet`. The sheet has `formulas`
print each formula as a row of pieces, which `line_breaking` and `displays` fit to the page. What results is a list of
`blocks`, for `source` or `render/markdown.py` to write out.
"""
