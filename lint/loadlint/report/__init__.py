"""Renderers. Each one takes care that text from the repository stays text."""
