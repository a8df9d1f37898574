#!/opt/python/bin/python3
"""Training that the test steers. It needs the network at once, as one that downloads data does."""
import json
import os
import signal
import socket
import sys
import time

TEST_ADDRESS = ("10.88.0.1", 7000)


def send(message):
    connection.sendall(json.dumps(message).encode() + b"\n")


def on_sigterm(code):
    def leave(*_):
        send({"signal": "SIGTERM"})
        os._exit(code)

    signal.signal(signal.SIGTERM, leave)


def write(path, line):
    with open(path, "a") as file:
        print(line, file=file)


def leave_child():
    if os.fork() == 0:
        connection.close()
        time.sleep(3600)
        os._exit(0)


ORDERS = {
    "print": lambda line, descriptor: os.write(descriptor, f"{line}\n".encode()),
    "write": write,
    "leaveChild": leave_child,
    "onSigterm": on_sigterm,
    "exit": os._exit,
}

connection = socket.create_connection(TEST_ADDRESS)
on_sigterm(143)
send({"args": sys.argv[1:], "cwd": os.getcwd(), "env": dict(os.environ), "uid": os.getuid()})
for order in connection.makefile():
    name, *arguments = json.loads(order)
    ORDERS[name](*arguments)
    send({"done": name})
sys.exit("The test has gone.")
