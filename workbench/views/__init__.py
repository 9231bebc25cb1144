"""Every caption, table and chart about data, a model or a result. Nothing here imports Qt."""
