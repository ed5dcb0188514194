"""The error whose message is written for the user."""


class TruenibError(Exception):
    """Something that the user can put right. Shown as it is, without a traceback."""
