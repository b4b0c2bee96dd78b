import socket
import threading

import numpy as np
import pytest

from optcourse.checking import decode, encode
from optcourse.checking.running.link import Broken, Link
from optcourse.checking.running.messages import Call, Place, Reached, Return, from_json


@pytest.fixture
def ends():
    ours, theirs = socket.socketpair()
    with ours, theirs:
        yield Link(ours), Link(theirs)


def test_a_function_stays_on_its_side_and_is_called_across(ends):
    judge, session = ends

    def answer():
        phi, x = decode(session.receive().value, session.borrow)
        session.send(Return(encode(phi(x) + 1)))

    threading.Thread(target=answer).start()
    reply = judge.ask(Return(encode((np.square, np.array([2.0, 3.0])), judge.lend)), Return)
    assert decode(reply.value).tolist() == [5, 10]


@pytest.mark.parametrize("number", [0.1, np.float64(-1e-300), float("inf"), 3, np.float64("nan")])
def test_a_single_number_keeps_its_type_and_every_bit(ends, number):
    judge, session = ends

    def answer():
        same = decode(session.receive().value, session.borrow)
        session.send(Return(repr(same(number))))

    threading.Thread(target=answer).start()
    assert judge.ask(Return(encode(lambda t: t, judge.lend)), Return).value == repr(number)


def test_a_message_arrives_as_it_was_sent(ends):
    for message in (Reached(Place(3, 1)), Call(0, [1.5], {"t": None})):
        ends[0].send(message)
        assert ends[1].receive() == message


@pytest.mark.parametrize(
    "data",
    [
        ["Score", {"points": 10}],
        ["Lacking", {"name": 3}],
        ["Lacking", {"name": "x", "more": 1}],
        ["Reached", {"place": {"cell": True, "step": 0}}],
        ["Spoilt", {"damage": "other"}],
        None,
    ],
)
def test_anything_but_an_exact_message_is_refused(data):
    with pytest.raises(ValueError):
        from_json(data)


def test_nonsense_breaks_the_link(ends):
    ends[0].connection.sendall(b"[" * 50_000 + b"\n")
    with pytest.raises(Broken, match="unreadable"):
        ends[1].receive()
