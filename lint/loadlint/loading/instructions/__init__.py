"""The loader that follows an agent's declaration to find and send its instruction files."""
