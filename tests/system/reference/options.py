"""settings.md and commands.md, from --help."""

from collections.abc import Iterable, Iterator

from support.settings import Setting, help_of, programs, services, settings_of

from reference.markdown import anchor, codes, contents, prose, sentences, span, table
from reference.python_commands import tournament_section

SETTINGS = """\
Every setting of the five services. Each is a flag and a variable: `--tick-ms 300` is also `TICKSTONE_TICK_MS=300`.
`tickstone up` passes the variables on to its services. [Settings](../cli.md#settings) explains lists and secrets, and
[Limits](../limits.md) says what happens when a limit is reached."""

COMMANDS = """\
Every command of `tickstone`, with its options. Each option is also a [variable](../cli.md#settings).
[The tickstone command](../cli.md) shows the common uses. The Python package has
[a command of its own](#python--m-tickstone-tournament)."""

SHARED_FLAGS = {"stack": ("--url", "--data-dir", "--operator-token", "--secrets-dir"), "json": ("--json",)}


def _table(settings: Iterable[Setting]) -> str:
    def row(setting: Setting) -> list[str]:
        secret = setting.variable.removesuffix("[_FILE]")
        from_file = f"A secret: `{secret}_FILE` can name a file that holds it" * (secret != setting.variable)
        return [
            codes([f"{setting.flag} {setting.value}".strip()]),
            codes([setting.default]) if setting.default else "",
            span(*map(int, setting.bounds)) if setting.bounds else "",
            sentences(prose(setting.meaning), from_file),
        ]

    return table(["Flag", "Default", "Range", "Meaning"], map(row, settings))


def _usage_and_text(program: str) -> tuple[str, list[str]]:
    usage, *paragraphs = help_of(program).partition("\nOptions:")[0].strip().split("\n\n")
    return usage.removeprefix("Usage: ").replace(" [OPTION]...", "").strip(), list(map(prose, paragraphs))


def settings_page() -> Iterator[str]:
    first, *others = map(settings_of, services())
    shared = [setting for setting in first if all(setting in other for other in others)]
    yield from ["# Settings", SETTINGS, contents(["Every service", *services()])]
    yield from ["## Every service", _table(shared)]
    for service in services():
        yield from [f"## {service}", *_usage_and_text(service)[1]]
        yield _table(setting for setting in settings_of(service) if setting not in shared)


def commands_page() -> Iterator[str]:
    shared = {
        mark: [setting for setting in settings_of("tickstone status") if setting.flag in flags]
        for mark, flags in SHARED_FLAGS.items()
    }
    rows, sections = [], []
    for program in (each for each in programs() if each not in services()):
        name = program.removeprefix("tickstone ")
        usage, (summary, *details) = _usage_and_text(program)
        settings = settings_of(program)
        marks = [mark for mark, group in shared.items() if set(group) <= set(settings)]
        own = [setting for setting in settings if not any(setting in shared[mark] for mark in marks)]
        entry = codes([usage.removeprefix("tickstone ")])
        if details or own:
            sections += [f"## {name}", f"`{usage}`: {summary}", *details, _table(own)]
            entry = f"[{entry}](#{anchor(name)})"
        rows.append([entry, summary, ", ".join(marks)])
    yield from [
        "# Commands",
        COMMANDS,
        table(["Command", "Does", "Shared options"], rows),
        "## Shared options",
    ]
    for mark, group in shared.items():
        yield from [f"Commands marked *{mark}* take:", _table(group)]
    yield from sections
    yield from tournament_section()
