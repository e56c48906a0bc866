"""A TCP relay on loopback that delays what it carries, and counts it."""

import contextlib
import queue
import socket
import threading
import time


class Relay:
    def __init__(self, port: int) -> None:
        self.round_trip, self.carried = 0.0, 0
        self._target, self._listener = ("127.0.0.1", port), socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self) -> None:
        while True:
            ends = self._listener.accept()[0], socket.create_connection(self._target)
            for source, sink in (ends, reversed(ends)):
                sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                in_flight: queue.SimpleQueue[tuple[float, bytes]] = queue.SimpleQueue()
                threading.Thread(target=self._read, args=(source, in_flight), daemon=True).start()
                threading.Thread(target=self._write, args=(sink, in_flight), daemon=True).start()

    def _read(self, source: socket.socket, in_flight: queue.SimpleQueue) -> None:
        with contextlib.suppress(OSError):
            while piece := source.recv(1 << 18):
                self.carried += len(piece)
                in_flight.put((time.monotonic() + self.round_trip / 2, piece))
        in_flight.put((0, b""))

    @staticmethod
    def _write(sink: socket.socket, in_flight: queue.SimpleQueue) -> None:
        with contextlib.suppress(OSError):
            while (entry := in_flight.get())[1]:
                time.sleep(max(0, entry[0] - time.monotonic()))
                sink.sendall(entry[1])
            sink.shutdown(socket.SHUT_WR)
