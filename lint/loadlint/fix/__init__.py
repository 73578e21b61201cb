"""Plan edits, and try them on the models before they are made."""
