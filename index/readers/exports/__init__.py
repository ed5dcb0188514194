"""Row-level data, from the rows of a sheet or a CSV file to an `Export`.

`grid` holds the cells, `extents` finds each header and the rows under it, `days`, `numbers` and `labels` read a column
each, `totals` and `furniture` find the rows that are no records, `reading` puts them together, and `streaming` takes a
long export without making passages of it.
"""
