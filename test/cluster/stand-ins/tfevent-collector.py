"""Stands in for Katib's TensorFlow collector. Of an event file it reads only plain scalars."""
import argparse
import glob
import re
import struct
import sys
import tempfile
import time

from pns import WaitMainProcesses
from rpc import report

# Importing TensorFlow is slow and silent, and fails without a temporary folder.
time.sleep(2)
tempfile.gettempdir()

# The fields `tag` and `simple_value` of a summary's value.
SCALAR = re.compile(rb"\x0a[\x01-\x20]([\w/]+)\x15(.{4})", re.DOTALL)

if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    for flag in ("-t", "-m", "-o-type", "-s-db", "-f"):
        parser.add_argument(flag, default="")
    for flag, default in {"-path": "/log", "-w": "True", "-p": 1, "-timeout": 0}.items():
        parser.add_argument(flag, default=default, type=type(default))
    flags = parser.parse_args()

    WaitMainProcesses(
        pool_interval=flags.p,
        timout=flags.timeout,
        wait_all=flags.w.lower() == "true",
        completed_marked_dir=flags.path,
    )
    found = [
        (tag.decode(), str(struct.unpack("<f", value)[0]))
        for file in glob.glob(f"{flags.path}/**/*tfevents*", recursive=True)
        for tag, value in SCALAR.findall(open(file, "rb").read())
    ]
    print(f"In {flags.t} {len(found)} metrics will be reported.", file=sys.stderr)
    try:
        report(flags.s_db, flags.t, flags.m.split(";"), found)
    except OSError as error:
        raise RuntimeError(
            "<_InactiveRpcError of RPC that terminated with:\n"
            f'\tstatus = StatusCode.UNAVAILABLE\n\tdetails = "{error}"\n>'
        )
