"""Tables, from cells of any format to rows that stand alone.

`parts` finds header and body, `columns` gives each value its headings, `units` and `amounts` give it a scale and a
currency, and `facts` writes it down.
"""
