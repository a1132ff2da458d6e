"""The one error that users are meant to read."""


class InputError(ValueError):
    """Data or a setting that cannot be used. The message names the cause and what to do."""
