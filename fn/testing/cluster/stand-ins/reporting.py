"""What stands in for gRPC: a line of JSON, answered by `ok`."""
import json
import socket


def call(address, request):
    host, port = address.split(":")
    with socket.create_connection((host, int(port))) as connection:
        connection.sendall(json.dumps(request).encode() + b"\n")
        if connection.makefile().readline() != "ok\n":
            raise ConnectionError(f"{address} refused the call")


def report(address, trial, names, found):
    metrics = [f"{name}={value}" for name, value in found if name in names]
    if not any(metric.startswith(f"{names[0]}=") for metric in metrics):
        metrics = [f"{names[0]}=unavailable"]
    call(address, {"trial": trial, "metrics": metrics})
