"""The formats in which `lint check` writes its findings."""
