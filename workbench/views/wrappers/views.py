"""The views of the wrappers."""
