"""How an agent finds its skills, commands and subagents, and lists them to its model."""
