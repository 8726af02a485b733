"""What another user might try on a test's own collector.

Usage: stranger.py nothing | name COLLECTOR_PID | intrude NAME PID... | pose NAME
"""

import os
import socket
import struct
import sys
from pathlib import Path


def name(pid):
    """Prints the name that the process listens on."""
    own = {os.readlink(link) for link in Path(f"/proc/{pid}/fd").iterdir()}
    rows = (line.split() for line in Path("/proc/net/unix").read_text().splitlines())
    print(next(row[7][1:] for row in rows if f"socket:[{row[6]}]" in own and len(row) > 7), end="")


def can_open_memory(pid):
    for path in [f"/proc/{pid}/mem", *(f"/proc/{pid}/fd/{number}" for number in range(3, 16))]:
        try:
            if path.endswith("mem") or "memfd" in os.readlink(path):
                os.close(os.open(path, os.O_RDONLY))
                return True
        except OSError:
            pass
    return False


def intrude(address, *pids):
    """Sends a request of the wrong version, which a collector answers if it reads it."""
    with socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET) as client:
        client.connect("\0" + address)
        try:
            client.send(struct.pack("II", 0, 0))
            answer = client.recv(4096)
        except ConnectionError:
            answer = b""
    print("answered," if answer else "hung up on,",
          "opened" if any(map(can_open_memory, pids)) else "refused")


def pose(address):
    with socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET) as listener:
        listener.bind("\0" + address)
        listener.listen()
        print("listening", flush=True)
        data, descriptors, _, _ = socket.recv_fds(listener.accept()[0], 4096, 2)
        print(f"received {len(data)} bytes and {len(descriptors)} descriptors")


if sys.argv[1] != "nothing":
    {"name": name, "intrude": intrude, "pose": pose}[sys.argv[1]](*sys.argv[2:])
