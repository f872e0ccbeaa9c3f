"""The load tests of matches: a whole stack, `tickstone load --matches`, and what each process spent.

`make load-realtime` and `make load-lockstep` run this."""

import argparse
import contextlib
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from run import SAMPLE_EVERY_S, cpu_seconds, resident_kib, world
from support import BIN, Stack


@contextlib.contextmanager
def load(stack, ready, *arguments):
    """Runs `tickstone load`, from the moment that its clock starts."""
    command = [BIN / "tickstone", "load", "--json", "--data-dir", stack.data_dir, *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            line = process.stderr.readline()
            print(line, end="", file=sys.stderr)
            if ready not in line:
                sys.exit(1)
            yield process
        finally:
            process.kill()


def report_of(process):
    output, errors = process.communicate()
    print(errors, end="", file=sys.stderr)
    return json.loads(output) | {"status": process.returncode}


def watch(pids, postgres, seconds):
    def sample():
        workers = Path(f"/proc/{postgres}/task/{postgres}/children").read_text().split()
        cpu = {name: cpu_seconds(pid) for name, pid in pids.items()} | {"postgres": 0}
        for worker in workers:
            with contextlib.suppress(OSError):
                cpu["postgres"] += cpu_seconds(worker)
        return time.monotonic(), cpu, {name: resident_kib(pid) for name, pid in pids.items()}

    samples = [sample()]
    while samples[-1][0] + SAMPLE_EVERY_S + 1 < samples[0][0] + seconds:
        time.sleep(SAMPLE_EVERY_S)
        samples.append(sample())
    (began, before, _), (ended, after, _) = samples[0], samples[-1]
    moments = [samples[len(samples) * step // 4] for step in range(4)] + samples[-1:]
    return {
        "cpuPercentOfOneCore": {
            name: round(100 * (after[name] - before[name]) / (ended - began), 1) for name in after
        },
        "residentMiBByQuarter": {
            name: [round(kib[name] / 1024, 1) for _, _, kib in moments] for name in pids
        },
    }


def run(stack, options, passed_on):
    pids = {name: stack.pid(name) for name in ("tick", "store", "duel", "gateway")}
    with contextlib.ExitStack() as running:
        if options.players:
            words = [f"--players={options.players}", "--seconds=86400", "--name-prefix=crowd_"]
            crowd = running.enter_context(load(stack, "players are in", *words))
            pids["load --players"] = crowd.pid
        matches = running.enter_context(load(stack, "have begun", f"--seconds={options.seconds}", *passed_on))
        pids["load --matches"] = matches.pid
        costs = watch(pids, stack.pid("postgres"), options.seconds)
        report = report_of(matches) | costs
        if options.players:
            crowd.terminate()
            report["world"] = report_of(crowd)
    sizes = (
        "SELECT (pg_total_relation_size('duels') + pg_total_relation_size('replays')) / count(*) FROM duels"
    )
    return report | {"storedBytesPerDuel": stack.sql(sizes)[0][0]}


def main():
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to `tickstone load`.")
    parser.add_argument("--seconds", type=int, default=600)
    parser.add_argument("--players", type=int, default=0, help="in the world meanwhile")
    parser.add_argument("--at-least", type=int, default=0, help="matches an hour")
    options, passed_on = parser.parse_known_args()
    if options.seconds < 2 * SAMPLE_EVERY_S:
        parser.error(f"--seconds must be at least {2 * SAMPLE_EVERY_S}")
    with tempfile.TemporaryDirectory(prefix="tickstone-load-") as folder:
        content = world(options.players) if options.players else ()
        stack = Stack(folder, tick_ms=600, content=content, env={"postgres_setting": "fsync=on"})
        try:
            report = run(stack.start(), options, passed_on)
        finally:
            stack.stop()
    print(json.dumps(report, indent=2))
    faults = [report[name] for name in ("status", "lateTicks", "lateMatchTicks", "cancelled")]
    faults.append(report.get("world", {}).get("status", 0))
    sys.exit(0 if faults == [0] * len(faults) and report["foughtPerHour"] >= options.at_least else 1)


if __name__ == "__main__":
    main()
