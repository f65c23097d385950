"""From stored deliveries to the landing tables: reading, checking and loading."""
