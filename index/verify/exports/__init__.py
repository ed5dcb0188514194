"""Row-level data. `words`, `filters`, `periods` and `measures` read a claim, and `queries` makes selections of them."""
