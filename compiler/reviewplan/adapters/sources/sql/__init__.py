"""The one query builder, and what differs between engines."""
