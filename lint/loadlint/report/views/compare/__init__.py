"""`lint compare` as text, Markdown and JSON. docs/review.md describes each."""
