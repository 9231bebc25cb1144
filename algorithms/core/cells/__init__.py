"""What the text of one cell means. Nothing here looks at the other cells of a column."""
