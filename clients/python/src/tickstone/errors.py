"""What can go wrong. Each error has a stable `code` for programs and a `message` for people."""


class TickstoneError(Exception):
    def __init__(self, code: str, message: str) -> None:
        # An exception is pickled as its arguments, such as on its way out of a worker process.
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return f"{self.message} ({self.code})"


class RefusedError(TickstoneError):
    """The server refused a command or a request. Only after `world_restarted` may a command have run."""


class ConnectionLostError(TickstoneError):
    """The server cannot be reached, or has ended the session for good."""
