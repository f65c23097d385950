"""Great Expectations checks on deliveries and on the training table."""
