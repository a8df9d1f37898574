"""Stands in for Katib's TensorFlow collector. Its event files are text, a `name=value` a line."""
import argparse
import glob
import sys
import time

from pns import WaitMainProcesses
from reporting import report

# As long as importing TensorFlow takes, and as silent.
time.sleep(4)

if __name__ == "__main__":
    parser = argparse.ArgumentParser(allow_abbrev=False)
    for flag in ("-t", "-m", "-o-type", "-s-db", "-path", "-f", "-w"):
        parser.add_argument(flag)
    flags = parser.parse_args()

    WaitMainProcesses(
        pool_interval=1,
        timout=0,
        wait_all=(flags.w or "true").lower() == "true",
        completed_marked_dir=flags.path,
    )
    files = glob.glob(f"{flags.path}/**/*tfevents*", recursive=True)
    found = [line.strip().split("=") for file in files for line in open(file)]
    print(f"Reporting {len(found)} metrics.", file=sys.stderr)
    report(flags.s_db, flags.t, flags.m.split(";"), found)
