"""Spans, diagnostics, errors and wording that every layer shares."""
