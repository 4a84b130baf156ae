"""The site's name and logo, which head its PDF and Word files."""

import tempfile
from base64 import b64encode
from pathlib import Path
from typing import Any

from agents.paper.letterhead import LOGO_DOTS_PER_INCH, Letterhead
from agents.text.storable import storable
from reports import models
from reports.errors import Invalid

LONGEST_NAME, LARGEST_LOGO = 80, 1_000_000
# Whatever was uploaded is stored as a PNG of a known size, which both formats can show.
LOGO = b"""#set page(width: auto, height: auto, margin: 0pt, fill: none)
#let logo = image.with(read("logo", encoding: none))
#let usual = logo(height: 12mm)
#context if measure(usual).width > 55mm { logo(width: 55mm) } else { usual }"""


def set_letterhead(name: str, logo: bytes | None) -> None:
    """A `logo` of None stays as it is, and an empty one is removed."""
    letterhead = models.Letterhead.current()
    letterhead.name = " ".join(storable(name).split())
    if len(letterhead.name) > LONGEST_NAME:
        raise Invalid(f"Give a name of up to {LONGEST_NAME} characters.", "name")
    if logo is not None:
        letterhead.logo = logo and _as_png(logo)
    letterhead.save()


def current_letterhead() -> Letterhead:
    stored = models.Letterhead.current()
    return Letterhead(name=stored.name, logo=b64encode(stored.logo).decode())


def _as_png(picture: bytes) -> bytes:
    import typst

    if len(picture) > LARGEST_LOGO:
        raise Invalid("A logo has at most 1 MB. Save it smaller: it is printed 12 mm high.", "logo")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "logo").write_bytes(picture)
        Path(folder, "logo.typ").write_bytes(LOGO)
        try:
            png: Any = typst.compile(
                f"{folder}/logo.typ", root=folder, format="png", ppi=LOGO_DOTS_PER_INCH
            )
        except typst.TypstError:
            raise Invalid(
                "That is not a PNG, JPEG or SVG picture that can be read.", "logo"
            ) from None
    return bytes(png)
