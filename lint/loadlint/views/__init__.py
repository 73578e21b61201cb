"""What `lint context` and `lint map` show, as data."""
