"""The answers of `lint context`, `lint map` and `lint why`, as data."""
