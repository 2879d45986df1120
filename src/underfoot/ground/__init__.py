"""Which surface lies where, and how high."""
