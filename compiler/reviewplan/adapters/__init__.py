"""Sources, engines, spreadsheets, git and the run's files."""
