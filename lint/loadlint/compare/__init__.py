"""What a change to the tree does to the text that each agent receives."""
