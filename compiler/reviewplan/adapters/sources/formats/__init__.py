"""Files in the formats that people have, made readable for the embedded engine."""
