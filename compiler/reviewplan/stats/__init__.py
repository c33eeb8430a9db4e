"""Intervals, sizes and agreement. Nothing here knows of plans."""
