"""How both collectors find the training process and wait for it. Named as Katib's module is."""
import os
import time


def processes(proc="/proc"):
    """(pid, parent pid, command line) of every process, by pid. As gopsutil lists them under `proc`."""
    for pid in sorted(int(name) for name in os.listdir(proc) if name.isdigit()):
        try:
            # A folder that is no mount is not believed: the process has to be there.
            if not os.path.ismount(proc):
                os.kill(pid, 0)
            with open(f"{proc}/{pid}/stat") as stat, open(f"{proc}/{pid}/cmdline") as command:
                fields = stat.read().rsplit(")", 1)[1].split()
                # The start time is the last field that is read. A shorter line is a panic.
                int(fields[19])
                yield pid, int(fields[1]), command.read().replace("\0", " ")
        except (OSError, ValueError):
            continue


def GetMainProcesses(folder, proc="/proc"):
    roots = {
        pid: command
        for pid, parent, command in processes(proc)
        if parent == 0 and pid not in (1, os.getpid())
    }
    if not roots:
        raise RuntimeError("unable to find main pid from the process list")
    marking = [pid for pid, command in roots.items() if f"echo completed > {folder}" in command]
    return set(roots), marking[-1] if marking else min(roots)


def is_running(pid):
    return os.path.exists(f"/proc/{pid}")


def WaitPIDs(pids, main, interval, _timeout, wait_all, folder):
    while is_running(main):
        time.sleep(interval)
    with open(os.path.join(folder, f"{main}.pid")) as marker:
        mark = marker.read().strip()
    if mark == "early-stopped":
        # Katib's collector goes on polling until the shell has overwritten the mark.
        time.sleep(interval)
        return WaitPIDs(pids, main, interval, _timeout, wait_all, folder)
    if mark != "completed":
        raise RuntimeError(f"unable to find marker: completed, with contents: {mark}")
    if wait_all:
        while any(map(is_running, pids)):
            time.sleep(interval)
        time.sleep(interval)


# The parameters are spelt as Katib's entry point spells them, since it passes them by name.
def WaitMainProcesses(pool_interval, timout, wait_all, completed_marked_dir):
    pids, main = GetMainProcesses(completed_marked_dir)
    WaitPIDs(pids, main, pool_interval, timout, wait_all, completed_marked_dir)
