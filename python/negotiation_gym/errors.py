"""The exceptions of this package."""


class NegymError(Exception):
    """The base class of this package's exceptions."""


class InputError(NegymError, ValueError):
    """negym rejected an option, a file or an action. The message names the cause."""


class ServerError(NegymError, RuntimeError):
    """The negym process could not start, has ended, or failed during a request."""
