"""The views of the filters."""
