"""content-keys.md, from the JSON Schemas in schemas/."""

import itertools
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import yaml
from support import ROOT

from reference.markdown import anchor, codes, contents, prose, sentences, span, table

Schema = dict[str, Any]

INTRODUCTION = """\
Every key of the content files, from the JSON Schemas in [`schemas/`](../../schemas). [Content](../content.md) explains
how files are named, laid over each other and checked.

- `a.b` is the key `b` in the object `a`, and `a[].b` is the key `b` in each entry of the list `a`. Within a row, `.c`
  is another key beside it.
- A value such as [`width`, `depth`] is a short form: a list that gives the object's keys in that order.
- A fraction may be written as `0.25`, `25%`, `1/4` or `1 in 4`.
- A required key may come from the entry that this one `extends`, or from the folder that this one changes.
- Keys that begin with `_` or `$` are comments."""

NOTES = {
    "rules": "The defaults are those of [`content/rules.yaml`](../../content/rules.yaml), which also has them for the\n"
    "other rule set, attacks, styles and weapons. [Rules](../rules.md) shows how they work together."
}

# The shipped rules lie under every folder, and under every agent's tactics.
RULES = yaml.safe_load((ROOT / "content/rules.yaml").read_text())
DEFAULTS = {"rules": RULES, "agents": {"tactics": RULES["tactics"]}}

UNUSED = "Accepted, and not used."
PATTERNS = {
    "^[A-Za-z0-9_.-]+$": "id",
    "^#[0-9A-Fa-f]{6}$": "`#RRGGBB`",
    "^[0-9.]+ *(%|(/|in ) *[0-9.]+)$": "fraction",
}
WORDS = {"integer": "whole number", "string": "text", "boolean": "true or false"}

# Objects that many keys hold, by their own keys.
SHAPES = {("x", "z"): "point", ("minX", "minZ", "maxX", "maxZ"): "bounds", ("item", "quantity"): "stack"}
ENTRY_KEYS = ("extends", "remove")


def _forms(schema: Schema) -> list[Schema]:
    """The ways in which a value may be written, the fullest first."""
    forms = [form for each in schema.get("anyOf", []) for form in _forms(each)] or [schema]
    return [form for form in forms if form.get("type") != "null"]


def _keys(schema: Schema) -> dict[str, Schema]:
    """Without other spellings, and without the keys that are ignored."""
    return {name: key for name, key in schema.get("properties", {}).items() if set(key) != {"description"}}


def _scalar(schema: Schema) -> str:
    if "enum" in schema:
        spellings: dict[str, str] = {}
        for word in filter(None, schema["enum"]):
            spellings.setdefault(word.lower().replace("_", ""), word)
        return codes(spellings.values())
    kind = schema.get("type", "anything")
    kind = kind if isinstance(kind, str) else kind[0]
    name = PATTERNS[schema["pattern"]] if "pattern" in schema else WORDS.get(kind, kind)
    if "minimum" in schema:
        bounds = span(schema["minimum"], schema["maximum"])
        return bounds if kind == "integer" else f"{name}, {bounds}"
    return (
        f"text, up to {schema['maxLength']:,} characters"
        if name == "text" and "maxLength" in schema
        else name
    )


def _shape(schema: Schema) -> str | None:
    """Only an object with short forms, and not any that happens to have the same keys."""
    return SHAPES.get(tuple(_keys(_forms(schema)[0]))) if "anyOf" in schema else None


def _is_required(key: Schema) -> bool:
    return "x-required" in key


def _spelled_out(schema: Schema) -> str:
    forms = _forms(schema)
    # The first key's value alone is a short form, but not one that suffices if another key is required.
    if "anyOf" in schema and any(map(_is_required, list(_keys(forms[0]).values())[1:])):
        forms = [form for form in forms if form.get("type") in ("object", "array")]

    def one(form: Schema) -> str:
        items, entry = form.get("items"), form.get("additionalProperties")
        if isinstance(items, list):
            return f"[{codes(list(_keys(forms[0]))[: len(items)])}]"
        if items:
            most = f" up to {form['maxItems']:,}" if "maxItems" in form else ""
            return f"list of{most} ({_value(items)})"
        return f"object by name ({_value(entry)})" if entry else _scalar(form)

    return " or ".join(dict.fromkeys(map(one, forms)))


def _value(schema: Schema) -> str:
    shape = _shape(schema)
    return f"[{shape}](#common-values)" if shape else _spelled_out(schema)


def _default(key: Schema, shipped: Any) -> str:
    value = key.get("default") if shipped is None else shipped
    if value is None or isinstance(value, dict) or (isinstance(value, list) and len(value) > 8):
        return ""
    return codes([json.dumps(value).replace('"', "")])


def _inner(schema: Schema, path: str) -> tuple[Schema, str]:
    """The schema of the object that a key holds, directly or in a list or by name, and that object's path."""
    for form in _forms(schema):
        if "properties" in form:
            return schema, path
        if isinstance(form.get("items"), dict):
            return _inner(form["items"], f"{path}[]")
        if isinstance(form.get("additionalProperties"), dict):
            return _inner(form["additionalProperties"], f"{path}.NAME")
    return {}, path


def _object(schema: Schema) -> Schema:
    return next((form for form in _forms(schema) if "properties" in form), {})


@dataclass
class Row:
    prefix: str
    name: str
    spellings: list[str]
    cells: list[str]

    def key(self, is_first: bool) -> str:
        prefix = self.prefix if is_first else self.prefix[-1:]
        return f"`{prefix}{self.name}`" + (f" (or {codes(self.spellings)})" if self.spellings else "")


def _table(rows: Iterable[Row]) -> str:
    """Neighbours that differ only in name share a row."""
    groups = itertools.groupby(rows, lambda row: (row.prefix, row.cells))
    return table(
        ["Key", "Value", "Default", "Meaning"],
        ([", ".join(row.key(n == 0) for n, row in enumerate(group)), *cells] for (_, cells), group in groups),
    )


class Writer:
    """Describes each object once, and refers to that place from then on."""

    def __init__(self) -> None:
        self.shapes: dict[str, Schema] = {}
        self._places: dict[str, str] = {}
        self._heading = ""
        self._unused: list[str] = []

    def _cells(self, key: Schema, default: str, earlier: str | None) -> list[str]:
        meaning = sentences(
            prose(key.get("description") or _forms(key)[0].get("description", "")),
            f"Only for {codes(key['x-onlyFor'].split())}" if "x-onlyFor" in key else "",
            f"Its keys are those of {earlier}" if earlier else "",
        )
        return [_value(key), default, meaning]

    def rows(self, schema: Schema, prefix: str, shipped: Schema, is_partial: bool = False) -> Iterator[Row]:
        """`shipped` has the values that lie under the object's keys. A partial object needs none of them."""
        descriptions = {name: key.get("description") for name, key in schema["properties"].items()}
        self._unused += [prefix + name for name, text in descriptions.items() if text == UNUSED]
        for name, key in _keys(schema).items():
            held, path = _inner(key, prefix + name)
            inner = _object(held)
            if shape := _shape(held):
                self.shapes.setdefault(shape, held)
            identity = json.dumps(inner.get("properties"))
            earlier = self._places.get(identity) if len(_keys(inner)) > 3 else None
            is_required = _is_required(key) and not is_partial and name not in shipped
            default = "Required" if is_required else _default(key, shipped.get(name))
            cells = self._cells(key, default, earlier)
            if cells != ["object", "", ""] and (prefix or name not in ENTRY_KEYS):
                spellings = [other for other, text in descriptions.items() if text == f"The same as {name}"]
                yield Row(prefix, name, spellings, cells)
            if inner and not earlier and not shape:
                self._places[identity] = f"`{path}` in [{self._heading}](#{anchor(self._heading)})"
                yield from self.rows(
                    inner, f"{path}.", shipped.get(name, {}), is_partial or "x-partial" in key
                )

    def section(self, file: str, definitions: dict[str, Schema]) -> Iterator[str]:
        self._heading = file
        yield from [f"## {file}", NOTES.get(file, "")]
        for index, (name, schema) in enumerate(definitions.items()):
            self._unused = []
            if index:
                yield f"The same file may have `{name}`:"
            yield _table(self.rows(schema, "", DEFAULTS.get(file, {})))
            if self._unused:
                yield f"Accepted, and not used: {codes(self._unused)}."


def _common_values(writer: Writer, entry: Schema) -> Iterator[str]:
    rows = []
    for name, schema in writer.shapes.items():
        rows += [
            Row("", name, [], [_spelled_out(schema), "", ""]),
            *writer.rows(_object(schema), f"{name}.", {}),
        ]
    yield from ["## Common values", _table(rows), "An entry that has an id may also have:"]
    yield table(
        ["Key", "Meaning"], ([f"`{name}`", entry["properties"][name]["description"]] for name in ENTRY_KEYS)
    )


def page() -> Iterator[str]:
    paths = sorted((ROOT / "schemas").glob("*.schema.json"))
    files = {
        path.name.removesuffix(".schema.json"): json.loads(path.read_text())["definitions"] for path in paths
    }
    # Items come first, since other files refer to their effects.
    files = {"items": files["items"]} | files
    writer = Writer()
    yield from ["# Content keys", INTRODUCTION, contents([*files, "Common values"])]
    for file, definitions in files.items():
        yield from writer.section(file, definitions)
    yield from _common_values(writer, files["items"]["items"])
