#!/opt/python/bin/python3
"""Stands in for Istio's proxy. The pod's traffic goes through it, and so fails whenever it is down."""
import os
import signal
import socket
import struct
import sys
import threading
import time
from contextlib import suppress

from rpc import call

NODE = "10.88.0.1"
PROXY_USER = 1337
OUTBOUND_PORT = 15001
INBOUND_PORT = 15006
READY_PORT = 15021
DNS_PORT = 15053
SO_ORIGINAL_DST = 80
DRAIN_SECONDS = 5
# What one proxy says first to another, in place of mutual TLS.
HANDSHAKE = b"\x16"

ready = threading.Event()
leaving = threading.Event()
open_connections = set()


def listed(variable):
    return [item for item in os.environ[variable].split(",") if item.strip()]


def redirect():
    captures_dns = os.environ.get("ISTIO_META_DNS_CAPTURE") == "true"
    # Of several -o flags, the last counts.
    excluded_ports = dict(zip(sys.argv[2::2], sys.argv[3::2])).get("-o", "")
    outbound = [
        f"meta skuid {PROXY_USER} return",
        *([f"udp dport 53 redirect to :{DNS_PORT}"] if captures_dns else []),
        "oif lo return",
        *(f"ip daddr {addresses} return" for addresses in listed("EXCLUDED_RANGES")),
        *(f"tcp dport {port} return" for port in excluded_ports.split(",") if port.strip()),
        f"ip protocol tcp redirect to :{OUTBOUND_PORT}",
    ]
    inbound = [
        *(f"tcp dport {port} return" for port in [READY_PORT, *listed("EXCLUDED_INBOUND_PORTS")]),
        *(f"tcp dport {port.replace('*', '1-65535')} redirect to :{INBOUND_PORT}" for port in listed("INBOUND_PORTS")),
    ]
    chains = [
        f"chain {hook} {{ type nat hook {hook} priority -100; {'; '.join(rules)}; }};"
        for hook, rules in {"output": outbound, "prerouting": inbound}.items()
    ]
    os.execvp("nft", ["nft", f"table ip mesh {{ {' '.join(chains)} }}"])


def wait():
    deadline = time.monotonic() + 60
    while time.monotonic() < deadline:
        try:
            socket.create_connection(("127.0.0.1", OUTBOUND_PORT)).close()
            return
        except OSError:
            time.sleep(0.1)
    sys.exit("The proxy is not ready.")


def in_background(action, *arguments):
    thread = threading.Thread(target=action, args=arguments, daemon=True)
    thread.start()
    return thread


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
    """Passes on the end too, be it orderly or a reset."""
    with suppress(OSError):
        while data := source.recv(65536):
            target.sendall(data)
    with suppress(OSError):
        target.shutdown(socket.SHUT_WR)


def ask_istiod(**question):
    return call(f"{NODE}:15012", {"namespace": os.environ["NAMESPACE"], **question})


def destination_of(client):
    port, address = struct.unpack("!2xH4s8x", client.getsockopt(socket.SOL_IP, SO_ORIGINAL_DST, 16))
    return socket.inet_ntoa(address), port


def forward(client, destination, greeting=b""):
    with socket.create_connection(destination) as server:
        open_connections.add(client)
        server.sendall(greeting)
        sending = in_background(copy, client, server)
        copy(server, client)
        sending.join(DRAIN_SECONDS)
        open_connections.discard(client)


def carry_outbound(client):
    with client:
        address, port = destination_of(client)
        route = "blocked" if port == OUTBOUND_PORT else ask_istiod(address=address, port=port)
        if route != "blocked":
            forward(client, (address, port), HANDSHAKE if route == "mutual" else b"")


def carry_inbound(client):
    with client:
        if client.recv(1, socket.MSG_PEEK) == HANDSHAKE:
            client.recv(1)
        elif ask_istiod() == "strict":
            return
        forward(client, destination_of(client))


def answer_dns():
    with socket.socket(type=socket.SOCK_DGRAM) as own, socket.socket(type=socket.SOCK_DGRAM) as upstream:
        own.bind(("127.0.0.1", DNS_PORT))
        while True:
            question, asker = own.recvfrom(4096)
            upstream.sendto(question, (NODE, 53))
            own.sendto(upstream.recv(4096), asker)


def serve():
    signal.signal(signal.SIGTERM, lambda *_: leaving.set())
    # As with Istio's, a refused connection is a line in the log.
    threading.excepthook = lambda failure: print(failure.exc_value, flush=True)
    # First connections are refused, then they are answered with 503, and only then all is well.
    leaving.wait(0.3)
    listen(READY_PORT, answer_readiness)
    listen(int(os.environ["STATUS_PORT"]), answer_quit)
    if not leaving.wait(0.5):
        in_background(answer_dns)
        listen(INBOUND_PORT, carry_inbound)
        listen(OUTBOUND_PORT, carry_outbound)
        ready.set()
    leaving.wait()
    deadline = time.monotonic() + DRAIN_SECONDS
    while open_connections and time.monotonic() < deadline:
        time.sleep(0.1)
    os._exit(0)


{"redirect": redirect, "wait": wait, "serve": serve}[(sys.argv[1:] or ["serve"])[0]]()
