"""The report: its skeleton, what fills the blanks, its figures and its pages."""
