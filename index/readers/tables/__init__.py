"""Tables, from cells of any format to rows that stand alone.

`parts` finds header and body, `columns` and `headings` give each value its headings, `context`, `units` and `amounts`
give it a scale and a currency, and `facts` writes it down.
"""
