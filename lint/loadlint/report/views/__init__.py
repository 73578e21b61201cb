"""The output of the commands other than `lint check`."""
