"""The staged tree, a revision or the work tree: the only code that touches git or the disk."""
