"""The picture network's file: where it is kept, whether it is there, and its one download."""

import os
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from platformdirs import user_cache_path

from mlcore import Pipeline
from mlcore.io.archive import read_bytes, write_bytes
from mlcore.pictures.mobilenet import MobileNet
from mlcore.pictures.rows import NO_NETWORK
from mlcore.refusal import Refusal

REPOSITORY, FILE = "timm/mobilenetv3_small_100.lamb_in1k", "model.safetensors"
SHA256 = "46d2c063b18125884c48937afa4c49e18128869e52e8db96df48bf0a4d7ff697"
MEGABYTES = 10
CREDIT = (
    "MobileNetV3-small, by Andrew Howard and others, trained on ImageNet by Ross Wightman "
    f"({REPOSITORY} on huggingface.co, Apache-2.0)."
)


def path() -> Path:
    """One file serves every workspace on the computer. CLASSLAB_NETWORK names another folder."""
    folder = os.environ.get("CLASSLAB_NETWORK") or user_cache_path("classlab", False) / "network"
    return Path(folder).expanduser() / FILE


def find() -> MobileNet | None:
    """The network, if its file is there and whole. This never goes online."""
    try:
        return _opened(file := path(), file.stat().st_mtime_ns)
    except (OSError, Refusal):
        return None


def present() -> bool:
    return find() is not None


def require() -> MobileNet:
    if not (network := find()):
        raise Refusal(NO_NETWORK)
    return network


def download(source: Path | None = None) -> MobileNet:
    """Fetch the network unless it is there, or copy it from a `source` file or its folder."""
    if not present():
        content = _checked(source / FILE if source.is_dir() else source) if source else _fetched()
        path().parent.mkdir(parents=True, exist_ok=True)
        write_bytes(path(), content)
    return require()


def _fetched() -> bytes:
    # The library reads this as it loads. Otherwise it would describe this computer to the server.
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import hf_hub_download

    with TemporaryDirectory() as folder:
        try:
            file = hf_hub_download(REPOSITORY, FILE, local_dir=folder, token=False)
        except Exception:  # It and its HTTP client have many errors, with one remedy.
            raise Refusal(
                "The picture network could not be fetched from huggingface.co: check the "
                "connection, or bring it from another computer with “classlab download --from”."
            ) from None
        return _checked(Path(file))


def _checked(file: Path) -> bytes:
    content = read_bytes(file, 2 * MEGABYTES * 2**20)
    if sha256(content).hexdigest() != SHA256:
        raise Refusal(f"This file is damaged, or is not the {FILE} of {REPOSITORY}.")
    return content


@lru_cache(1)
def _opened(file: Path, changed: int) -> MobileNet:
    """A file that has `changed` since the last call is read again."""
    from safetensors.numpy import load

    return MobileNet(load(_checked(file)))


def network_for(model: Pipeline) -> MobileNet | None:
    """What a new picture must go through for this model. One that sees pixels needs nothing."""
    return require() if model.features and model.features.needs_network else None
