"""The one exception that users are meant to read."""


class UserError(Exception):
    """Something the user can put right. The message says how, and is shown without a traceback."""
