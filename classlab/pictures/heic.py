"""Teach Pillow the iPhone's picture format, or else to say why it cannot read that."""

from importlib import import_module
from importlib.util import find_spec
from typing import NoReturn

from PIL import Image

from mlcore.refusal import Refusal

# They are one library, without and with an encoder under the GPL. We install only the first, which
# has no wheels for Python 3.15.
DECODERS = ("pi_heif", "pillow_heif")
NO_DECODER = (
    "This Python cannot read HEIC pictures: save this one as JPEG, or install pillow-heif with pip."
)


def register() -> None:
    if decoder := next(filter(find_spec, DECODERS), None):
        import_module(decoder).register_heif_opener(thumbnails=False)
    else:
        Image.register_open("HEIF", _refuse, lambda start: start[4:10] == b"ftyphe")


def _refuse(*_: object) -> NoReturn:
    raise Refusal(NO_DECODER)
