"""Which concepts of the lexicon a text cites or denies, and the weather that it states."""
