#!/opt/python/bin/python3
"""Stands in for Katib's file collector: one scan for the main process, one attempt to report."""
import json
import os
import re
import signal
import sys
import threading
import time
from contextlib import contextmanager

import pns
from rpc import call, report

NAME_IS_VALUE = r"([\w|-]+)\s*=\s*([-+]?[\d.]+(?:[eE][-+]?\d+)?)"
COMPARISONS = {"less": float.__lt__, "greater": float.__gt__, "equal": float.__eq__}
UNAVAILABLE = "rpc error: code = Unavailable desc = connection error"
PROC = os.environ.get("HOST_PROC") or "/proc"

flags = dict.fromkeys("t m o-type s-db s-earlystop path f format stop-rule".split(), "")
flags |= {"w": "true", "p": "1s", "timeout": "0"}
rules = []
stopped_early = threading.Event()


def log(text, level="I"):
    os.write(2, f"{level}0101 00:00:00.000000 {os.getpid():7} main.go:1] {text}\n".encode())


def refuse(text):
    os.write(2, f"{text}\n".encode())
    os._exit(2)


@contextmanager
def fatal(text, kinds=(OSError, RuntimeError, ValueError)):
    try:
        yield
    except kinds as error:
        log(f"{text}: {error}", "F")
        os._exit(255)


def parse_flags(words):
    """As Go does: -name or --name, then =value or the next word. The first other word ends them."""
    while words and (flag := re.fullmatch(r"--?([^-=][^=]*)(?:=(.*))?", words.pop(0), re.DOTALL)):
        name, value = flag.groups()
        if name not in flags:
            refuse(f"flag provided but not defined: -{name}")
        if value is None and not words:
            refuse(f"flag needs an argument: -{name}")
        flags[name] = words.pop(0) if value is None else value
        if name == "stop-rule":
            rules.append(flags[name].split(";"))


def seconds(duration):
    if not (match := re.fullmatch(r"([\d.]+)(ms|s|m)", duration)):
        refuse(f'invalid value "{duration}" for flag -p: parse error')
    return float(match[1]) * {"ms": 0.001, "s": 1, "m": 60}[match[2]]


def metrics_in(line):
    if flags["format"] == "JSON":
        return [item for item in json.loads(line).items() if isinstance(item[1], str)]
    if flags["format"] != "TEXT":
        raise ValueError("format must be set TEXT or JSON")
    if not any(name in line for name in flags["m"].split(";")):
        return []
    filters = (flags["f"] or NAME_IS_VALUE).split(";")
    return [match.group(1, 2) for pattern in filters for match in re.finditer(pattern, line)]


def report_file():
    with fatal("Failed to collect logs"):
        if not os.path.exists(path):
            raise OSError(f"failed to open the file: open {path}: no such file or directory")
        with open(path) as file:
            found = [metric for line in file if line.strip() for metric in metrics_in(line)]
    names = flags["m"].split(";")
    if not any(name == names[0] for name, _ in found):
        log(f"Objective metric {names[0]} is not found in training logs, unavailable value is reported")
    with fatal("Failed to Report logs: rpc error: code = Unknown desc", RuntimeError):
        with fatal(f"Failed to Report logs: {UNAVAILABLE}", (OSError, ValueError)):
            report(flags["s-db"], flags["t"], names, found)
    log(f"Metrics reported. :\n{found}")


def followed_lines():
    while not os.path.exists(path):
        time.sleep(0.05)
    with open(path) as file:
        line = ""
        while True:
            line += file.readline()
            if line.endswith("\n"):
                yield line[:-1]
                line = ""
            else:
                time.sleep(0.1)


def stop_early():
    stopped_early.set()
    with open(f"{folder}/{main}.pid", "w") as marker:
        marker.write("early-stopped")
    with fatal("Multiple children processes are not supported"):
        [child] = [pid for pid, parent, _ in pns.processes(PROC) if parent == main]
    os.kill(child, signal.SIGTERM)
    report_file()
    while pns.is_running(main):
        time.sleep(0.01)
    with fatal(f"Set Trial status error: {UNAVAILABLE}"):
        call(flags["s-earlystop"], {"trial": flags["t"]})
    log("Trial status is successfully updated")


def watch():
    unmet, steps = list(rules), {}
    for line in followed_lines():
        log(line)
        if not unmet:
            continue
        for name, value in metrics_in(line):
            steps[name] = steps.get(name, 0) + 1
            for rule in [rule for rule in unmet if rule[0] == name]:
                _, limit, comparison, start_step = rule
                if steps[name] >= int(start_step) and COMPARISONS[comparison](float(value), float(limit)):
                    unmet.remove(rule)
        if not unmet:
            stop_early()


# A Go program dies of SIGTERM even as pid 1, where Python would ignore it.
signal.signal(signal.SIGTERM, lambda *_: os._exit(143))
parse_flags(sys.argv[1:])
path, interval = flags["path"], seconds(flags["p"])
folder = os.path.dirname(path)
with fatal("Failed to wait for worker container"):
    try:
        pids, main = pns.GetMainProcesses(folder, PROC)
    finally:
        # Katib's logs this a millisecond before its scan, and this one could be far slower.
        log(f"Trial Name: {flags['t']}")
    threading.Thread(target=watch, daemon=True).start()
    wait_all = flags["w"] in ("1", "t", "T", "true", "True", "TRUE")
    pns.WaitPIDs(pids, main, interval, 0, wait_all, folder)
if not stopped_early.is_set():
    report_file()
os._exit(0)
