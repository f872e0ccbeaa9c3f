"""The warning for a TICKSTONE_* variable that nothing reads."""

import re

from support import BIN, ROOT, cli


def warnings(variables):
    return cli("--version", env=variables).stderr.splitlines()


def test_a_misspelt_variable_gets_a_suggestion():
    for wrong, meant in {
        "MAX_REGISTRATION_PER_HOUR": "MAX_REGISTRATIONS_PER_HOUR",
        "DATABASE_URL_FLIE": "DATABASE_URL_FILE",
        "LLM_BIG_MODLE": "LLM_BIG_MODEL",
        "PUBLSH": "PUBLISH",
    }.items():
        assert warnings({f"TICKSTONE_{wrong}": "secret"}) == [
            f"tickstone: warning: unknown variable TICKSTONE_{wrong} is ignored; did you mean TICKSTONE_{meant}?"
        ]
    assert len(warnings({"TICKSTONE_QQQQQQQQ": 1, "TICKSTONE_": 1, "TICKSTONE_A\n\x1b[0m": 1})) >= 3


def test_no_variable_of_any_program_or_deployment_is_warned_of():
    helps = [cli(*command.split(), "--help").stdout for command in ("up", "load", "backup", "admin ban")]
    helps += [cli("--help", program=program.name).stdout for program in BIN.glob("tickstone-*")]
    files = [ROOT / "docker-compose.yml", ROOT / "README.md", *(ROOT / "deploy").rglob("*.*")]
    texts = helps + [file.read_text() for file in files if file.is_file()]
    names = {name for text in texts for name in re.findall(r"TICKSTONE_[A-Z0-9_]*[A-Z0-9]\b", text)}
    names |= {f"{name}_FILE" for text in helps for name in re.findall(r"(TICKSTONE_\w+)\[_FILE]", text)}
    assert len(names) > 100
    aliases = [f"TICKSTONE_LLM_BIG_ONE_{end}" for end in ("URL", "MODEL", "API", "API_KEY_FILE")]
    kubernetes = {
        "TICKSTONE_SERVICE_HOST": "10.0.0.1",
        "TICKSTONE_EDGE_SERVICE_PORT_HTTP": 7380,
        "TICKSTONE_EDGE_PORT": "tcp://10.0.0.1:7380",
        "TICKSTONE_PORT_7380_TCP_ADDR": "10.0.0.1",
    }
    assert warnings(dict.fromkeys([*names - {"TICKSTONE_NAME_FILE"}, *aliases], 1) | kubernetes) == []


def test_a_service_logs_the_warning(new_service):
    service = new_service("world", env={"tick_ms": 50, "max_registration_per_hour": 0})
    service.wait_for_output("started version")
    (line,) = [line for line in service.logs(level="warning") if "variable" in line["message"]]
    assert "did you mean TICKSTONE_MAX_REGISTRATIONS_PER_HOUR?" in line["message"]
