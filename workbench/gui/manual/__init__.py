"""The manual in a window of its own. It works offline."""
