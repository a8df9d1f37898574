#!/opt/python/bin/python3
"""Stands in for Istio's proxy. Outbound TCP goes through it, and so fails whenever it is down."""
import os
import signal
import socket
import struct
import sys
import threading
import time

PROXY_USER = 1337
OUTBOUND_PORT = 15001
READY_PORT = 15021
SO_ORIGINAL_DST = 80
DRAIN_SECONDS = 5

ready = threading.Event()
leaving = threading.Event()
open_connections = set()


def redirect():
    excluded = [port for port in os.environ["EXCLUDED_PORTS"].split(",") if port.strip()]
    rules = [
        f"meta skuid {PROXY_USER} return",
        "ip daddr 127.0.0.0/8 return",
        *(f"tcp dport {port} return" for port in excluded),
        f"ip protocol tcp redirect to :{OUTBOUND_PORT}",
    ]
    chain = "type nat hook output priority -100; " + "; ".join(rules)
    os.execvp("nft", ["nft", f"table ip mesh {{ chain output {{ {chain}; }}; }}"])


def wait():
    deadline = time.monotonic() + float(os.environ.get("HOLD_SECONDS", 60))
    while time.monotonic() < deadline:
        try:
            socket.create_connection(("127.0.0.1", OUTBOUND_PORT)).close()
            return
        except OSError:
            time.sleep(0.1)
    sys.exit("The proxy is not ready.")


def in_background(action, *arguments):
    threading.Thread(target=action, args=arguments, daemon=True).start()


def listen(port, handle):
    server = socket.create_server(("", port))

    def accept():
        while True:
            in_background(handle, server.accept()[0])

    in_background(accept)


def answer(connection, expected, status):
    """Answers one HTTP request, and says whether it was the expected one."""
    with connection, connection.makefile("rb") as request:
        matches = request.readline().split()[:2] == expected.split()
        while request.readline().strip():
            pass
        line = status if matches else b"404 Not Found"
        connection.sendall(b"HTTP/1.1 %s\r\nContent-Length: 0\r\nConnection: close\r\n\r\n" % line)
    return matches


def answer_readiness(connection):
    answer(connection, b"GET /healthz/ready", b"200 OK" if ready.is_set() else b"503 Not Ready")


def answer_quit(connection):
    if answer(connection, b"POST /quitquitquit", b"200 OK"):
        print("Asked to quit.", flush=True)
        os._exit(0)


def copy(source, target):
    try:
        while data := source.recv(65536):
            target.sendall(data)
        target.shutdown(socket.SHUT_WR)
    except OSError:
        pass


def forward(client):
    with client:
        port, address = struct.unpack("!2xH4s8x", client.getsockopt(socket.SOL_IP, SO_ORIGINAL_DST, 16))
        if port == OUTBOUND_PORT:
            return
        with socket.create_connection((socket.inet_ntoa(address), port)) as server:
            open_connections.add(client)
            in_background(copy, client, server)
            copy(server, client)
            open_connections.discard(client)


def serve():
    signal.signal(signal.SIGTERM, lambda *_: leaving.set())
    start_seconds = float(os.environ.get("START_SECONDS", 2))
    # First connections are refused, then they are answered with 503, and only then all is well.
    leaving.wait(min(start_seconds / 2, 1))
    listen(READY_PORT, answer_readiness)
    listen(int(os.environ["STATUS_PORT"]), answer_quit)
    if not leaving.wait(start_seconds / 2):
        listen(OUTBOUND_PORT, forward)
        ready.set()
    while not leaving.is_set():
        time.sleep(0.1)
    deadline = time.monotonic() + DRAIN_SECONDS
    while open_connections and time.monotonic() < deadline:
        time.sleep(0.1)
    os._exit(0)


{"redirect": redirect, "wait": wait, "serve": serve}[(sys.argv[1:] or ["serve"])[0]]()
