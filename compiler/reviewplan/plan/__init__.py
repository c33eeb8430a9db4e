"""Tree to a typed plan, and its digest."""
