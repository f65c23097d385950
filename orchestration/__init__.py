"""Everything that touches the outside: files, the warehouse, Dagster, the command line and the web page."""
