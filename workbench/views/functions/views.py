"""The views of the functions."""
