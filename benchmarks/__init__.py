"""Measurements of speed, memory and detection. None of them is part of `make test`."""
