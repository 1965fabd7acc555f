"""The error for mistakes that a user can mend."""


class InputError(ValueError):
    """A file, text or option cannot be used. The message is one line: where, what, how to mend."""
