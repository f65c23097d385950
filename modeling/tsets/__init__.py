"""The whole method on any table: SEID states, a TSETS structure, softmax tables, and their validation."""
