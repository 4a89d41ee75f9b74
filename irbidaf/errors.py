"""The one exception for input that cannot be used."""


class InputError(ValueError):
    """A fault in a file or a text. The message names the file, the place and the cause."""
