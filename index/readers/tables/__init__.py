"""Tables, from cells of any format to rows that stand alone.

`parts` finds header and body, `columns` and `headings` give each value its headings, `labels` and `sections` its
row's labels, `context`, `units`, `kinds` and `amounts` give it a scale and a unit, and `facts` writes it down.
"""
