"""What stands in for gRPC: a line of JSON, answered by a line."""
import json
import socket


def call(address, request):
    """Raises OSError wherever gRPC would say that the service is unavailable."""
    host, port = address.split(":")
    with socket.create_connection((host, int(port))) as connection:
        connection.sendall(json.dumps(request).encode() + b"\n")
        if answer := connection.makefile().readline().strip():
            return answer
    raise ConnectionError("error reading server preface: EOF")


def report(address, trial, names, found):
    metrics = [(name, value) for name, value in found if name in names]
    if not any(name == names[0] for name, _ in metrics):
        metrics = [(names[0], "unavailable")]
    answer = call(address, {"trial": trial, "metrics": metrics})
    if answer != "ok":
        raise RuntimeError(answer)
