"""What the product offers to programs and links, as plain data that can be stored and compared."""

import inspect

from pages.shell.catalog import ALL, PAGES
from core import continuous, episodic
from core.continuous import training

PACKAGES = {"continuous": continuous, "continuous.training": training, "episodic": episodic}
CONSTRUCTORS = ("harbours", "from_table")


def parameters(function):
    """Each parameter's name, kind and default."""
    return [
        [one.name, one.kind.name, None if one.default is one.empty else repr(one.default)]
        for one in inspect.signature(function).parameters.values()
    ]


def library():
    names = {
        f"{prefix}.{name}": getattr(package, name)
        for prefix, package in PACKAGES.items()
        for name in package.__all__
    }
    names |= {f"continuous.Problem.{name}": getattr(continuous.Problem, name) for name in CONSTRUCTORS}
    return {name: parameters(value) if callable(value) else list(value) for name, value in names.items()}


def routes():
    return [page.route for page in PAGES.values()]


def accepted(setting):
    """Texts that the key takes without a fault: every option, or both ends of its range."""
    if hasattr(setting, "options"):
        return list(setting.options)
    if hasattr(setting, "stops"):
        return [setting.write(setting.stops[end]) for end in (0, -1)]
    if hasattr(setting, "low"):
        return [
            setting.write((setting.low,) * setting.counts[0]),
            setting.write((setting.high,) * setting.counts[-1]),
        ]
    return ["0", "1"] if isinstance(setting.default, bool) else []


def link_keys():
    return {
        setting.key: {"default": setting.write(setting.default), "accepts": accepted(setting)}
        for setting in ALL
    }
