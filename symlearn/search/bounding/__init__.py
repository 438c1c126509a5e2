"""Signs and bounds of a formula as it was typed, before anything is multiplied out or split into cases.

A product of ten clipped factors has thousands of cases, but is plainly between 0 and 1. `typed_signs` and
`bounds` see that from the parts. `intervals` guesses each bound, `templates` proves it, and `tightening` finds
those that intervals miss, through `shares` and `any_parts`.
"""
