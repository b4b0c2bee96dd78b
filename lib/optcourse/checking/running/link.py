"""The line between the judge and a student's process: one JSON message a line.

Data crosses by value. A function stays where it is and crosses as a number, by which the other
side may call it. So an answer can use the reference that it is given, but never sees its code.

Most of grading is a line search that passes one float and gets one back, so that has a short form.
"""

import builtins
import json
import socket
import struct
import sys
import threading
from collections.abc import Callable
from sys import settrace
from typing import Any, TypeVar

import numpy as np

from ..._deadline import TooSlow
from ..calls import error_name
from ..plain import MAX_BYTES, decode, encode
from .messages import Call, Message, Notice, Raise, Return, from_json

Reply = TypeVar("Reply")

MAX_MESSAGE = MAX_BYTES + 2**20

# Bound now, so that a notebook that patches the json module does not cut its own line.
_dumps = json.JSONEncoder(separators=(",", ":"), default=vars, check_circular=False).encode
_loads = json.JSONDecoder().raw_decode


# A zero byte, which no JSON holds; the function to call, or _RESULT; whether the float is NumPy's; the float.
_SHORT = struct.Struct("<xi?d")
_RESULT = -1
_FLOATS = (float, np.float64)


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

    def _write(self, data: bytes) -> None:
        sent = self._patiently(self.connection.send, data)
        while sent < len(data):
            sent += self._patiently(self.connection.send, memoryview(data)[sent:])

    def _read_more(self) -> None:
        if not (chunk := self._patiently(self.connection.recv, 65536)):
            raise Broken("")
        self._buffer += chunk

    def send(self, message: Message) -> None:
        self._write(_dumps([type(message).__name__, vars(message)]).encode() + b"\n")

    def receive(self) -> Message:
        searched = 0
        while (end := self._buffer.find(b"\n", searched)) < 0:
            if (searched := len(self._buffer)) > MAX_MESSAGE:
                raise Broken(f"it sent more than {MAX_MESSAGE // 2**20} MB at once")
            self._read_more()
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
                with self._turn:
                    if len(args) == 1 and not kwargs and type(args[0]) in _FLOATS:
                        self._write(_SHORT.pack(handle, type(args[0]) is not float, args[0]))
                    else:
                        named = {key: encode(value, self.lend) for key, value in kwargs.items()}
                        self.send(Call(handle, [encode(arg, self.lend) for arg in args], named))
                    reply = self._reply(Return)
                return decode(reply.value, self.borrow) if isinstance(reply, Return) else reply
            finally:
                settrace(watch)

        return given

    def ask(self, request: Message, expected: type[Reply]) -> Reply:
        with self._turn:
            self.send(request)
            reply = self._reply(expected)
        if not isinstance(reply, expected):
            raise Broken("it sent a message out of turn")
        return reply

    def _reply(self, expected: type[Reply]) -> Reply | float:
        """Serve the other side's calls until its reply comes."""
        buffer = self._buffer
        while True:
            if not buffer:
                self._read_more()
            if buffer[0] == 0:
                while len(buffer) < _SHORT.size:
                    self._read_more()
                handle, is_numpy, number = _SHORT.unpack_from(buffer)
                del buffer[: _SHORT.size]
                number = np.float64(number) if is_numpy else number
                if handle == _RESULT:
                    return number
                self._serve(handle, number)
            elif isinstance(message := self.receive(), expected):
                return message
            elif isinstance(message, Call):
                self._serve(message.handle, message)
            elif isinstance(message, Raise):
                raise _exception(message.error)(message.text)
            elif isinstance(message, Notice):
                self.notice(message)
            else:
                raise Broken("it sent a message out of turn")

    def _serve(self, handle: int, given: Call | float) -> None:
        try:
            if isinstance(given, Call):
                args = [decode(arg, self.borrow) for arg in given.args]
                kwargs = {key: decode(value, self.borrow) for key, value in given.kwargs.items()}
                result = self.functions[handle](*args, **kwargs)
            else:
                result = self.functions[handle](given)
            if type(result) in _FLOATS:
                self._write(_SHORT.pack(_RESULT, type(result) is not float, result))
            else:
                self.send(Return(encode(result, self.lend)))
        except (Exception, TooSlow) as error:
            self.send(Raise(error_name(error), str(error)[:400]))


def _exception(name: str) -> type[BaseException]:
    kind = getattr(builtins, name, None)
    if isinstance(kind, type) and issubclass(kind, Exception):
        return kind
    return TooSlow if name == "TooSlow" else RuntimeError
