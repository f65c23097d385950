"""Errors that a caller can mend: each message names the value at fault."""


class ModelError(ValueError):
    """A question, table or file that the model cannot take."""


class Unsupported(ModelError):
    """A finding that the training data never covered."""


class DamagedBundle(ModelError):
    """A bundle whose files no longer match their hashes."""


class NoBundle(ModelError):
    """A path at which there is no bundle or network file."""


class DataWarning(UserWarning):
    """What the commands print beside an answer: that it rests on little data, or may mislead."""
