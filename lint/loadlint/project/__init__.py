"""Which agents and launches matter for a tree, and what each launch receives."""
