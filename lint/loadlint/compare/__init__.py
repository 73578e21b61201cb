"""What a change to the tree lets each agent read or run."""
