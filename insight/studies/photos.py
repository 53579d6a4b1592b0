"""A product's photo, made small and stripped of where and when it was taken."""

import base64
import hashlib
from io import BytesIO
from typing import IO

from django.core import signing
from django.core.files import File
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils.translation import gettext as _
from PIL import Image, ImageOps

from agents import llm
from tools.errors import InsightError

MAX_BYTES = 20_000_000
MAX_PIXELS, MAX_JPEG_PIXELS = 20_000_000, 60_000_000  # only a JPEG can be decoded at a smaller size
LONGEST_SIDE = 1024


def photo_save(file: IO[bytes]) -> str:
    """Its name in the default storage."""
    small = _checked(file)
    name = f"photos/{hashlib.sha256(small).hexdigest()[:32]}.jpg"
    return name if default_storage.exists(name) else default_storage.save(name, ContentFile(small))


def photo_read(file: IO[bytes]) -> llm.Image:
    """Without storing it."""
    return _image(_checked(file))


def _checked(file: IO[bytes]) -> bytes:
    try:
        return _small(file)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        message = _(
            "The photo cannot be read. Give a JPEG of at most 20 MB and 60 megapixels, "
            "or a PNG, WebP or GIF of at most 20 MB and 20 megapixels."
        )
        raise InsightError(message) from error


def photo_file(name: str) -> BytesIO:
    with default_storage.open(name) as file:
        return BytesIO(file.read())


def photo_named(name: str) -> llm.Image:
    return _image(photo_file(name).read())


def _image(jpeg: bytes) -> llm.Image:
    return llm.Image(media_type="image/jpeg", base64=base64.b64encode(jpeg).decode())


def photo_token(name: str) -> str:
    """For a form to carry. It is signed, so that nobody can name another file."""
    return signing.dumps(name, salt=__name__)


def photo_kept(token: str) -> str | None:
    try:
        return str(signing.loads(token, salt=__name__))
    except signing.BadSignature:
        return None


def _small(file: IO[bytes]) -> bytes:
    if File(file).size > MAX_BYTES:
        raise ValueError("too many bytes")
    image = Image.open(file, formats=["JPEG", "PNG", "WEBP", "GIF"])
    if image.width * image.height > (MAX_JPEG_PIXELS if image.format in ("JPEG", "MPO") else MAX_PIXELS):
        raise ValueError("too many pixels")
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    upright = ImageOps.exif_transpose(image).convert("RGBA")
    sheet, out = Image.new("RGB", upright.size, "white"), BytesIO()
    sheet.paste(upright, mask=upright)
    sheet.save(out, "JPEG", quality=85)
    return out.getvalue()
