class LexiconError(ValueError):
    """A lexicon that cannot be used. The message says what to do."""
