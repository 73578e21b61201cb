"""What committed files let an agent run or do. All is read as data, and nothing is run."""
