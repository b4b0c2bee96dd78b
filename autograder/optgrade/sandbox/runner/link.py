"""The line between the judge and a student's process: one JSON message a line.

Data crosses by value. A function stays where it is and crosses as a number, by which the other
side may call it. So an answer can use the reference that it is given, but never sees its code.
"""

import builtins
import json
import socket
import sys
import threading
from collections.abc import Callable
from sys import settrace
from typing import Any

from optcourse.checking import TooSlow, decode, encode

MAX_MESSAGE = 16 * 2**20

# Bound now, so that a notebook that patches the json module does not cut its own line.
_dumps, _loads = json.JSONEncoder(separators=(",", ":")).encode, json.JSONDecoder().raw_decode


class Broken(BaseException):
    """The other side has gone, or has sent nonsense."""


class Link:
    def __init__(self, connection: socket.socket) -> None:
        self.connection = connection
        self.functions: list[Callable[..., Any]] = []
        self._buffer = bytearray()
        self._turn = threading.RLock()

    def waiting(self, idle: bool) -> None:
        """Called around each read and write. The judge's side keeps time here."""

    def notice(self, message: Any) -> None:
        """Called with each message that is neither a call nor a reply."""
        raise Broken("it sent a message out of turn")

    def _patiently(self, operation: Callable[[Any], Any], argument: Any) -> Any:
        self.waiting(False)
        while True:
            try:
                return operation(argument)
            except TimeoutError:
                self.waiting(True)
            except OSError:
                raise Broken("") from None

    def send(self, message: Any) -> None:
        data = memoryview(_dumps(message).encode() + b"\n")
        while data:
            data = data[self._patiently(self.connection.send, data) :]

    def receive(self) -> Any:
        searched = 0
        while (end := self._buffer.find(b"\n", searched)) < 0:
            if (searched := len(self._buffer)) > MAX_MESSAGE:
                raise Broken(f"it sent more than {MAX_MESSAGE // 2**20} MB at once")
            if not (chunk := self._patiently(self.connection.recv, 65536)):
                raise Broken("")
            self._buffer += chunk
        line = self._buffer[:end]
        del self._buffer[: end + 1]
        try:
            return _loads(line.decode())[0]
        except (ValueError, RecursionError):
            raise Broken("it sent something unreadable") from None

    def lend(self, function: Callable[..., Any]) -> int:
        self.functions.append(function)
        return len(self.functions) - 1

    def borrow(self, handle: Any) -> Callable[..., Any]:
        def given(*args: Any, **kwargs: Any) -> Any:
            # The watch for forbidden calls would slow the crossing, and has nothing to see there.
            watch = sys.gettrace()
            settrace(None)
            try:
                named = {key: encode(value, self.lend) for key, value in kwargs.items()}
                reply = self.ask(["call", handle, [encode(a, self.lend) for a in args], named])
                return decode(reply, self.borrow)
            finally:
                settrace(watch)

        return given

    def ask(self, message: Any) -> Any:
        """Send a request, and serve the other side's calls until its reply comes."""
        with self._turn:
            self.send(message)
            while True:
                match self.receive():
                    case ["return", value]:
                        return value
                    case ["call", int(handle), list(args), dict(kwargs)]:
                        self.send(self._serve(handle, args, kwargs))
                    case ["raise", str(name), str(text)]:
                        raise _exception(name)(text)
                    case other:
                        self.notice(other)

    def _serve(self, handle: int, args: list[Any], kwargs: dict[str, Any]) -> Any:
        try:
            named = {key: decode(value, self.borrow) for key, value in kwargs.items()}
            result = self.functions[handle](*[decode(a, self.borrow) for a in args], **named)
            return ["return", encode(result, self.lend)]
        except (Exception, TooSlow) as error:
            return [
                "raise",
                "ValueError" if isinstance(error, ValueError) else type(error).__name__,
                str(error)[:400],
            ]


def _exception(name: str) -> type[BaseException]:
    kind = getattr(builtins, name, None)
    if isinstance(kind, type) and issubclass(kind, Exception):
        return kind
    return TooSlow if name == "TooSlow" else RuntimeError
