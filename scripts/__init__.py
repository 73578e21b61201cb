"""The demo, and the generator of the docs that show real output."""
