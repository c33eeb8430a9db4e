"""What a sheet shows, as a table, a page or Label Studio tasks."""
