"""Judging sets of attributes, and searching for the best."""
