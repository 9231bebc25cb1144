"""Attributes that are worked out from others, row by row."""
