"""The review standard, checked on plan and design."""
