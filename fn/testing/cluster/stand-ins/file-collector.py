#!/opt/python/bin/python3
"""Stands in for Katib's file collector: one scan for the main process, one attempt to report."""
import json
import os
import re
import signal
import socket
import sys
import threading
import time

import pns
from reporting import call, report

KNOWN_FLAGS = "-t -m -o-type -s-db -s-earlystop -path -f -format -w -p -timeout -stop-rule".split()
NAME_IS_VALUE = r"([\w|-]+)\s*=\s*([-+]?[\d.]+(?:[eE][-+]?\d+)?)"
COMPARISONS = {"less": float.__lt__, "greater": float.__gt__, "equal": float.__eq__}

pairs = list(zip(sys.argv[1::2], sys.argv[2::2]))
flags = dict(pairs)
rules = [value.split(";") for flag, value in pairs if flag == "-stop-rule"]
path = flags["-path"]
folder = os.path.dirname(path)
stopped_early = threading.Event()


def log(text):
    os.write(2, f"I0101 00:00:00.000000 {os.getpid()} collector] {text}\n".encode())


def or_die(action, *arguments):
    try:
        action(*arguments)
    except Exception as error:
        os.write(2, f"F0101 00:00:00.000000 {os.getpid()} collector] {error!r}\n".encode())
        if port := os.environ.get("LINGER_ON_PORT"):
            with socket.create_server(("", int(port))):
                signal.pause()
        os._exit(255)


def metrics_in(line):
    if flags["-format"] == "JSON":
        return [item for item in json.loads(line).items() if isinstance(item[1], str)]
    filters = flags.get("-f", NAME_IS_VALUE).split(";")
    return [match.group(1, 2) for pattern in filters for match in re.finditer(pattern, line)]


def report_file():
    with open(path) as file:
        found = [metric for line in file if line.strip() for metric in metrics_in(line)]
    report(flags["-s-db"], flags["-t"], flags["-m"].split(";"), found)
    log("Metrics reported.")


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


def stop_early(main):
    stopped_early.set()
    with open(f"{folder}/{main}.pid", "w") as marker:
        marker.write("early-stopped")
    children = [pid for pid, parent, _ in pns.processes() if parent == main]
    if len(children) != 1:
        raise RuntimeError(f"the main process has {len(children)} children")
    os.kill(children[0], signal.SIGTERM)
    report_file()
    while pns.is_running(main):
        time.sleep(0.01)
    call(flags["-s-earlystop"], {"trial": flags["-t"]})


def watch(main):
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
            stop_early(main)


def collect():
    if unknown := set(flags) - set(KNOWN_FLAGS):
        raise ValueError(f"unknown flags {unknown}")
    log(f"Trial Name: {flags['-t']}")
    pids, main = pns.GetMainProcesses(folder)
    log(f"Waiting for process {main}.")
    # After the scan, so that a test which sees training's output here knows that the scan is over.
    threading.Thread(target=or_die, args=(watch, main), daemon=True).start()
    pns.WaitPIDs(pids, main, 1, 0, flags.get("-w", "true") == "true", folder)
    if not stopped_early.is_set():
        report_file()


# A Go program dies of SIGTERM even as pid 1, where Python would ignore it.
signal.signal(signal.SIGTERM, lambda *_: os._exit(143))
or_die(collect)
os._exit(0)
