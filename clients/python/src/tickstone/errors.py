"""What can go wrong. Each error has a stable `code` for programs and a `message` for people."""


class TickstoneError(Exception):
    def __init__(self, code: str, message: str) -> None:
        super().__init__(f"{message} ({code})")
        self.code = code
        self.message = message


class RefusedError(TickstoneError):
    """The server refused a command or a request, and nothing changed."""


class ConnectionLostError(TickstoneError):
    """The server cannot be reached, or has ended the session for good."""
