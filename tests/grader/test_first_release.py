"""Every name, argument and option that commit 3e1449e documented. A later release may only add to them."""

import inspect
import json
from functools import reduce
from importlib import import_module
from pathlib import Path

import pytest
from typer.main import get_command

from optgrade.cli import app

FIRST = json.loads(Path(__file__).with_name("first-release.json").read_bytes())


def resolve(name):
    module, path = name.split(":")
    return reduce(getattr, path.split("."), import_module(module))


def test_each_name_takes_its_arguments_in_their_places():
    for name, arguments in FIRST["names"].items():
        value = resolve(name)
        if arguments is None:
            continue
        now = inspect.signature(value).parameters
        positional, keywords = arguments
        assert list(now)[: len(positional)] == positional and set(keywords) <= now.keys(), name
        added = [now[word] for word in now if word not in positional + keywords]
        assert all(parameter.default is not parameter.empty for parameter in added), name


@pytest.mark.parametrize("command", FIRST["commands"])
def test_each_command_takes_its_options(command):
    now = {option for parameter in get_command(app).commands[command].params for option in parameter.opts}
    assert set(FIRST["commands"][command]) <= now
