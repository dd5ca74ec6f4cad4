class JeasError(Exception):
    """A failure that the user can mend. Its message names the cause and says what to do."""


class ModelError(Exception):
    """A model could not be had. It is no fault of the file in hand, so the command ends."""
