"""The name and logo of the site that issues a paper."""

from base64 import b64decode

from pydantic import BaseModel

LOGO_DOTS_PER_INCH = 400


class Letterhead(BaseModel):
    """`logo` is a PNG in Base64. Either may be empty."""

    name: str = ""
    logo: str = ""

    @property
    def logo_width(self) -> float:
        """In millimetres. A PNG gives its width in the four bytes after its first sixteen."""
        return int.from_bytes(b64decode(self.logo[:32])[16:20]) / LOGO_DOTS_PER_INCH * 25.4
