"""Recordings of the real agents, and the tools that replay them."""
