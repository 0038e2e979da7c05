"""The one exception that users see."""


class LeanProofError(Exception):
    """Something the user can mend. The message names the cause and the remedy."""
