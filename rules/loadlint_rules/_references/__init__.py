"""What a text refers to, whether that still exists, and what became of it."""
