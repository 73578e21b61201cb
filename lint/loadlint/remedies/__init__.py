"""The actions that end a loss. The rules, `lint why`, the editor and `--fix` all use these."""
