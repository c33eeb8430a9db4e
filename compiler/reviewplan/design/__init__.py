"""Plan to solved sizes."""
