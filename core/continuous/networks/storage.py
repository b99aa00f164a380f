"""Networks as JSON files, which load without running any code. docs/training.md has the format."""

import json
from os import PathLike
from pathlib import Path
from typing import BinaryIO

import torch

from ...checks import Refusal
from .resnet import QNetwork, ResNet

FORMAT = "bellman-lab-network"
VERSION = 1

File = str | PathLike[str] | BinaryIO


def _finite(q: QNetwork) -> QNetwork:
    for action, net in enumerate(q.networks):
        if not all(torch.isfinite(weights).all() for weights in (net.V, *net.W, *net.U, net.u)):
            raise Refusal(f"network {action} has a weight that is not a finite number")
    return q


def save_network(q: QNetwork, file: File) -> None:
    """Write every weight exactly, to a path or to a file open for writing bytes."""
    if not isinstance(q, QNetwork):
        raise Refusal(f"q must be a QNetwork, such as run.q; got a {type(q).__name__}")
    networks = [
        {"V": net.V.tolist(), "W": [W.tolist() for W in net.W], "U": [U.tolist() for U in net.U]}
        | {"u": net.u.tolist()}
        for net in _finite(q).networks
    ]
    content = json.dumps({"format": FORMAT, "version": VERSION, "networks": networks}).encode()
    if isinstance(file, str | PathLike):
        Path(file).write_bytes(content)
    else:
        file.write(content)


def load_network(file: File) -> QNetwork:
    """Read what `save_network` wrote. A Refusal says what is wrong with any other file."""
    content = Path(file).read_bytes() if isinstance(file, str | PathLike) else file.read()
    try:
        saved = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise Refusal(f"not a saved network: the file is not JSON, or was cut short ({error})") from None
    if not isinstance(saved, dict) or saved.get("format") != FORMAT:
        raise Refusal(f'not a saved network: the file\'s "format" is not "{FORMAT}"')
    if saved.get("version") != VERSION:
        raise Refusal(
            f"this network was saved in version {saved.get('version')!r:.20} of the format, "
            f"and this release of Bellman Lab reads version {VERSION}"
        )
    try:
        nets = [ResNet(V=net["V"], W=net["W"], U=net["U"], u=net["u"]) for net in saved["networks"]]
        return _finite(QNetwork(nets))
    except KeyError as error:
        raise Refusal(f"the saved network is damaged: it has no {error}") from None
    except (ValueError, TypeError, OverflowError) as error:
        raise Refusal(f"the saved network is damaged: {error}") from None
