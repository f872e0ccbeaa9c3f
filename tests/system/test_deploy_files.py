"""The dashboard, alert rules, systemd units and compose file against the programs that they name."""

import configparser
import json
import re
import shlex
from pathlib import Path

import pytest
import yaml
from support import ROOT, cli, free_port, wait_until

SERVICES = ["tick", "world", "store", "duel", "gateway"]
# Prometheus adds these to what it scrapes.
ADDED_LABELS = {"instance", "service"}
DASHBOARD = json.loads((ROOT / "deploy/prometheus/grafana-dashboard.json").read_text())
ALERTS = yaml.safe_load((ROOT / "deploy/prometheus/alerts.yml").read_text())["groups"][0]["rules"]
QUERIES = [target for panel in DASHBOARD["panels"] for target in panel.get("targets", [])] + ALERTS


@pytest.fixture(scope="module")
def served(new_module_stack):
    """The labels of each metric that a stack serves."""
    # The metrics of models exist once one is set, whether or not it answers.
    model = {"llm_url": f"http://127.0.0.1:{free_port()}/v1", "llm_model": "none"}
    stack = new_module_stack(env=model)
    stack.socket()
    wait_until(lambda: "tickstone_store_timeline" in stack.metrics("store"), "store's first poll")
    labels = {}
    for sample in (sample for service in SERVICES for sample in stack.metrics(service)):
        labels.setdefault(sample.partition("{")[0], set()).update(re.findall(r'(\w+)="', sample))
    return labels


def unknown_names(query, served):
    """The metrics and labels of a query, and of its legend, that no service has."""
    expression = query["expr"]
    metrics = set(re.findall(r"\b(?:tickstone|process)_\w+", expression))
    labels = set(re.findall(r'(\w+)(?:!?=|[=!]~)"', expression))
    labels.update(re.findall(r"\w+", " ".join(re.findall(r"by \((.*?)\)", expression))))
    labels.update(re.findall(r"{{(\w+)}}", query.get("legendFormat", "")))
    known = ADDED_LABELS.union(*(served.get(metric, ()) for metric in metrics))
    return (metrics - served.keys()) | (labels - known)


def test_each_metric_and_label_of_the_dashboard_and_the_alerts_exists(served):
    assert len(QUERIES) > 40
    assert {name: query["expr"] for query in QUERIES for name in unknown_names(query, served)} == {}


def test_a_wrong_metric_or_label_is_noticed(served):
    wrong = {
        "expr": 'sum by (colour) (tickstone_players{size="9"} + tickstone_player)',
        "legendFormat": "{{age}}",
    }
    assert unknown_names(wrong, served) == {"colour", "size", "tickstone_player", "age"}


@pytest.mark.parametrize("path", sorted(ROOT.glob("deploy/systemd/*.service")), ids=lambda path: path.name)
def test_a_systemd_unit_runs_a_command_that_exists(path):
    unit = configparser.ConfigParser(interpolation=None)
    unit.read(path)
    program, *arguments = shlex.split(unit["Service"]["ExecStart"])
    described = cli(arguments[0], "--help", program=Path(program).name).stdout
    assert [word for word in arguments if word.startswith("--") and f"{word} " not in described] == []


def test_compose_never_asks_a_registry_for_the_image_that_it_builds():
    services = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"].values()
    (built,) = {service["image"] for service in services if "build" in service}
    policies = {service.get("pull_policy") for service in services if service["image"] == built}
    assert policies == {"${TICKSTONE_PULL_POLICY:-never}"}
