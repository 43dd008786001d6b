"""The error that a user can fix."""


class InputError(ValueError):
    """Invalid input or a missing file. The message names the location and the fix."""
