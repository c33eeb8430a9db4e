"""Text to tree, syntax errors and the formatter."""
