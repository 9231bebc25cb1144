"""The tab Associate."""
