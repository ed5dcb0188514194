"""Figures that stand in no cell. The words choose the calculation, and the digits never do.

`question` reads what a sentence asks for. `subjects` finds the first operand, and `bases` or `partners` the second.
`formulas` and `groups` have the named measures and named sums. `expression` calculates, and `working` shows how.
"""
