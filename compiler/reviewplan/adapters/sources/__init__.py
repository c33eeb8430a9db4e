"""From a file, a log or a table to the drawn items."""
