class TextError(ValueError):
    """A lexicon, a trained pipeline or a text that cannot be used. The message says what to do."""
