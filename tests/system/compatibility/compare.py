"""Ways in which a JSON value of today may differ from a recorded one."""

TYPES = {bool: "boolean", int: "number", float: "number", str: "string", list: "list", dict: "object"}


def shape(value, path=""):
    """Each field with its type, such as ".self.inventory[].item: string"."""
    found = {f"{path}: {TYPES.get(type(value), 'null')}"}
    if isinstance(value, dict):
        found.update(*(shape(each, f"{path}.{key}") for key, each in value.items()))
    elif isinstance(value, list):
        found.update(*(shape(each, f"{path}[]") for each in value))
    return found


def shortened(value):
    """The value without those items of its lists that add nothing to its shape."""
    if isinstance(value, dict):
        return {key: shortened(each) for key, each in value.items()}
    if not isinstance(value, list):
        return value
    kept = []
    for each in value:
        if not shape([each]) <= shape(kept):
            kept.append(shortened(each))
    return kept


def differences(recorded, now, path=""):
    """Where `now` is not `recorded`. It may have more fields, but its lists must have the same items in order."""
    if isinstance(recorded, dict) and isinstance(now, dict):
        for key, each in recorded.items():
            if key in now:
                yield from differences(each, now[key], f"{path}.{key}")
            else:
                yield f"{path}.{key} is gone"
    elif isinstance(recorded, list) and isinstance(now, list) and len(recorded) == len(now):
        for index, pair in enumerate(zip(recorded, now, strict=True)):
            yield from differences(*pair, f"{path}[{index}]")
    elif recorded != now or shape(recorded) != shape(now):
        yield f"{path} was {recorded!r}, and is {now!r}"


def matching(pattern, value, names):
    """The part of `value` that `pattern` picks out, or None. Each item of a list picks the first that fits it, and
    {} fits any object. "?name" fits anything, and puts it in `names`."""
    if isinstance(pattern, str) and pattern.startswith("?"):
        names[pattern[1:]] = value
        return value
    if isinstance(pattern, dict) and isinstance(value, dict):
        parts = {key: matching(each, value.get(key), names) for key, each in pattern.items()}
        return None if None in parts.values() else value | parts
    if isinstance(pattern, list) and isinstance(value, list):
        parts = [
            next((part for item in value if (part := matching(each, item, names)) is not None), None)
            for each in pattern
        ]
        return None if None in parts else parts
    return value if pattern == value else None
