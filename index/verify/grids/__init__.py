"""What a table's structure implies: its totals, what adds up, and the same thing in other periods and scenarios."""
