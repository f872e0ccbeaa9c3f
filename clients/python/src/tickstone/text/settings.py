"""A model's settings, from the variables TICKSTONE_LLM_ALIAS_*, which the duel service reads too."""

import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar
from urllib.parse import parse_qsl, unquote, urlsplit

SECRET_FILE_MAX_BYTES = 16384
#: A server may quote a part of a key. A shorter secret is a stand-in, such as "none".
SECRET_PIECE_CHARACTERS = 8
DEFAULT_MAX_TOKENS = 4096
EXAMPLE_URL = "http://127.0.0.1:8080/v1"
REASONING_EFFORTS = ("auto", "omit", "none", "minimal", "low", "medium", "high")

Number = TypeVar("Number", int, float)


@dataclass(frozen=True)
class Settings:
    url: str = field(repr=False)
    model: str = ""
    api_key: str = field(default="", repr=False)
    #: "openai" or "anthropic".
    api: str = "openai"
    max_tokens: int = DEFAULT_MAX_TOKENS
    #: With None, these three are the server's own.
    temperature: float | None = None
    reasoning_effort: str | None = None
    calls_per_minute: int | None = None

    def hide_secrets(self, text: str) -> str:
        """With stars for every piece of the key, and of the URL's password and query."""
        url, size = urlsplit(self.url), SECRET_PIECE_CHARACTERS
        secrets = [self.api_key, unquote(url.password or ""), *(value for _, value in parse_qsl(url.query))]
        pieces = {each[at : at + size] for each in secrets for at in range(len(each) - size + 1)}
        found = [re.escape(piece) for piece in pieces if piece in text]
        if not found:
            return text
        letters = list(text)
        for place in re.finditer(f"(?={'|'.join(found)})", text):
            letters[place.start() : place.start() + size] = "*" * size
        return "".join(letters)


def read_settings(alias: str) -> Settings:
    """Raises ValueError, which names the variable and never quotes a secret."""
    if not re.fullmatch(r"[A-Za-z0-9_-]{1,64}", alias):
        raise ValueError("a model's alias has 1 to 64 letters, digits, - and _")
    prefix = f"TICKSTONE_LLM_{alias.upper().replace('-', '_')}_"
    url, api_key = _secret(f"{prefix}URL"), _secret(f"{prefix}API_KEY")
    host = _host_of(url)
    if not url:
        raise ValueError(f"set {prefix}URL to the model's server, such as {EXAMPLE_URL}")
    if not host:
        raise ValueError(
            f"{prefix}URL must be an http:// or https:// URL with no spaces, such as {EXAMPLE_URL}"
        )
    if not re.fullmatch("[!-~]*", api_key):
        raise ValueError(f"{prefix}API_KEY has a space, or a character that is not printable ASCII")
    if api_key and "@" in urlsplit(url).netloc:
        raise ValueError(f"{prefix}URL has a user's name, so {prefix}API_KEY cannot be sent too")
    api = _choice(f"{prefix}API", ("auto", "openai", "anthropic"))
    effort = _choice(f"{prefix}REASONING_EFFORT", REASONING_EFFORTS)
    return Settings(
        url=url,
        model=_text(f"{prefix}MODEL"),
        api_key=api_key,
        api=api if api != "auto" else "anthropic" if host == "api.anthropic.com" else "openai",
        max_tokens=_number(f"{prefix}MAX_TOKENS", int, 1, 1_000_000) or DEFAULT_MAX_TOKENS,
        temperature=_number(f"{prefix}TEMPERATURE", float, 0, 2),
        reasoning_effort=None if effort in ("auto", "omit") else effort,
        calls_per_minute=_number(f"{prefix}CALLS_PER_MINUTE", int, 1, 1_000_000),
    )


def _host_of(url: str) -> str | None:
    try:
        parts = urlsplit(url)
        is_usable = parts.scheme in ("http", "https") and parts.port != 0 and not re.search(r"\s", url)
    except ValueError:
        return None
    return parts.hostname if is_usable else None


def _text(name: str) -> str:
    return os.environ.get(name, "").strip()


def _secret(name: str) -> str:
    if _text(name) or not (path := _text(f"{name}_FILE")):
        return _text(name)
    try:
        with Path(path).open("rb") as file:
            contents = file.read(SECRET_FILE_MAX_BYTES + 1)
    except OSError as error:
        raise ValueError(f"{name}_FILE: {error.strerror}") from None
    if len(contents) > SECRET_FILE_MAX_BYTES:
        raise ValueError(f"{name}_FILE: the file is over {SECRET_FILE_MAX_BYTES} bytes")
    is_utf16 = contents.startswith((b"\xff\xfe", b"\xfe\xff"))
    return contents.decode("utf-16" if is_utf16 else "utf-8-sig", errors="replace").strip()


def _choice(name: str, choices: Sequence[str]) -> str:
    value = _text(name).lower() or choices[0]
    if value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(choices)}")
    return value


def _number(name: str, kind: Callable[[str], Number], low: int, high: int) -> Number | None:
    if not _text(name):
        return None
    try:
        value = kind(_text(name))
    except ValueError:
        pass
    else:
        if low <= value <= high:
            return value
    raise ValueError(f"{name} must be a {'whole ' if kind is int else ''}number from {low} to {high}")
