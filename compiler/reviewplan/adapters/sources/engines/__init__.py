"""The engines that run the draw: DuckDB, PostgreSQL and Spark."""
