"""Documents, sheets and figures."""
