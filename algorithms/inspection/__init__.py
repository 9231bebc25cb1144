"""What any model does with its inputs, as plain numbers."""
