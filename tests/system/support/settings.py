"""The programs and their settings, as --help gives them."""

import functools
import re
from dataclasses import dataclass

from support.programs import BIN, cli

OPTION = re.compile(r"^  (--[\w-]+)(?: (\S+))? +(TICKSTONE_\S+)\n {6}(.*)", re.MULTILINE)


@dataclass
class Setting:
    flag: str
    variable: str
    choices: list
    bounds: tuple | None
    default: str | None


def services():
    return sorted(path.name for path in BIN.glob("tickstone-*"))


def programs():
    """The services, and each command, such as "tickstone admin give"."""
    commands = re.findall(r"^  (\w+(?: \w+)?)  +\S", cli("--help").stdout, re.MULTILINE)
    return services() + [f"tickstone {command}" for command in commands]


@functools.cache
def settings_of(program):
    name, *command = program.split()
    text = cli(*command, "--help", program=name).stdout
    found = []
    for flag, value, variable, meaning in OPTION.findall(text):
        bounds = re.search(r"\((-?\d+) to (\d+)[;)]", meaning)
        default = re.search(r"default (\S+)\)$", meaning)
        choices = value.split("|") if value.islower() and "|" in value else []
        found.append(Setting(flag, variable, choices, bounds and bounds.groups(), default and default[1]))
    assert len(found) == len(re.findall(r"^  --(?!help)", text, re.MULTILINE)), (
        f"cannot read this help:\n{text}"
    )
    return found
