"""Which ships are likely to have an accident, by their particulars and their inspections."""
