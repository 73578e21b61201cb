"""The rules. Each module is one rule, beside its page; names with an underscore are helpers."""
