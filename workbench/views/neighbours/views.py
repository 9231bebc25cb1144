"""The views of the neighbours."""
