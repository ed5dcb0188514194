"""Figures that stand in no cell. The words choose the calculation, and the digits never do.

`question` reads what a sentence asks for. `grid`, `additivity`, `period_sums` and `totals` know a table's structure, and
`cells` finds a cell's relatives. `subjects` finds the first operand and `partners` the second. `expression` calculates,
and `working` shows how. `formulas` has the named measures, and `selection` and `queries` aggregate exports.
"""
