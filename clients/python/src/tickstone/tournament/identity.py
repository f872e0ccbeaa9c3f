"""All that a tournament's results depend on. It resumes only if none of this has changed."""

import json
from ctypes import c_uint32
from importlib.metadata import version
from typing import Any

from tickstone.api import Api
from tickstone.native import declare, library
from tickstone.text.settings import read_settings
from tickstone.tournament.plan import Terms

declare({"env_match_engine_version": (c_uint32, [])})

RELEASE = "release"

#: Its keys are names that a user knows, since a refusal quotes them.
Identity = dict[str, Any]


def identity_of(terms: Terms, content_hash: str) -> Identity:
    identity = {
        RELEASE: _release(terms.url),
        "entrants": [entrant.name for entrant in terms.entrants],
        "--seed": terms.seed,
        "--kit-set": terms.kit_set,
        "--url": terms.url,
        "--turn-ms": terms.turn_ms,
        "--bank-ms": terms.bank_ms,
        "the content": content_hash,
    }
    for entrant in terms.entrants:
        if entrant.version:
            identity[f"the version of {entrant.name}"] = entrant.version
        if entrant.kind == "llm":
            settings = read_settings(entrant.words[0])
            identity[f"the MAX_TOKENS of {entrant.name}"] = settings.max_tokens
            identity[f"the TEMPERATURE of {entrant.name}"] = settings.temperature
            identity[f"the REASONING_EFFORT of {entrant.name}"] = settings.reasoning_effort
    return identity


def difference(stored: Identity, wanted: Identity) -> str:
    """Why a folder cannot be resumed, in words that follow its name."""
    # An upgrade comes first, since it may change the content too, and no argument can undo it.
    if stored.get(RELEASE) != wanted[RELEASE] and stored.get("--url") == wanted["--url"]:
        return (
            f"was begun with {stored.get(RELEASE, 'an earlier tickstone')}, but this is {wanted[RELEASE]}, "
            "whose rules, bots or prompts may differ; go back to that release to resume it, or choose another --out"
        )
    key = next(key for key in wanted | stored if key != RELEASE and stored.get(key) != wanted.get(key))
    was, now = (json.dumps(each.get(key), ensure_ascii=False) for each in (stored, wanted))
    return (
        f"has a different tournament ({key}: {was} there, {now} now); "
        "give the same arguments to resume it, or choose another --out"
    )


def _release(url: str) -> str:
    package = f"tickstone {version('tickstone')} (fight engine {library.env_match_engine_version()})"
    if not url:
        return package
    description = Api(url)._fetch("/v1/openapi.json", None)
    return f"{package} on a server of {description['info']['version']}"
