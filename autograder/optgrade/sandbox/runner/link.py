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
from typing import Any, TypeVar

from optcourse.checking import MAX_BYTES, TooSlow, decode, encode, error_name

from .messages import Call, Message, Notice, Raise, Return, from_json

Reply = TypeVar("Reply")

MAX_MESSAGE = MAX_BYTES + 2**20

# Bound now, so that a notebook that patches the json module does not cut its own line.
_dumps = json.JSONEncoder(separators=(",", ":"), default=vars, check_circular=False).encode
_loads = json.JSONDecoder().raw_decode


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

    def notice(self, message: Notice) -> None:
        """Called with each message that needs no reply."""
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

    def send(self, message: Message) -> None:
        data = memoryview(_dumps([type(message).__name__, vars(message)]).encode() + b"\n")
        while data:
            data = data[self._patiently(self.connection.send, data) :]

    def receive(self) -> Message:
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
            return from_json(_loads(line.decode())[0])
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
                reply = self.ask(Call(handle, [encode(arg, self.lend) for arg in args], named), Return)
                return decode(reply.value, self.borrow)
            finally:
                settrace(watch)

        return given

    def ask(self, request: Message, expected: type[Reply]) -> Reply:
        """Send a request, and serve the other side's calls until its reply comes."""
        with self._turn:
            self.send(request)
            while not isinstance(message := self.receive(), expected):
                if isinstance(message, Call):
                    self.send(self._serve(message))
                elif isinstance(message, Raise):
                    raise _exception(message.error)(message.text)
                elif isinstance(message, Notice):
                    self.notice(message)
                else:
                    raise Broken("it sent a message out of turn")
            return message

    def _serve(self, call: Call) -> Return | Raise:
        try:
            args = [decode(arg, self.borrow) for arg in call.args]
            kwargs = {key: decode(value, self.borrow) for key, value in call.kwargs.items()}
            return Return(encode(self.functions[call.handle](*args, **kwargs), self.lend))
        except (Exception, TooSlow) as error:
            return Raise(error_name(error), str(error)[:400])


def _exception(name: str) -> type[BaseException]:
    kind = getattr(builtins, name, None)
    if isinstance(kind, type) and issubclass(kind, Exception):
        return kind
    return TooSlow if name == "TooSlow" else RuntimeError
