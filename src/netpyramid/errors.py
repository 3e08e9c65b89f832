"""The exception that users can act on."""


class InputError(ValueError):
    """A file, option or argument is unusable. The message names the cause and the remedy."""
