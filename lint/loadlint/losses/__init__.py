"""The ways in which an agent loses text. Each module finds one kind of loss."""
