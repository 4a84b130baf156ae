"""The site's name and logo."""

import binascii
from base64 import b64decode

from ninja import Field, Router

from agents.paper.letterhead import Letterhead
from reports.api.http import ApiRequest, Body
from reports.configuration.letterhead import current_letterhead, set_letterhead
from reports.errors import Invalid
from reports.workflow.access import require_administrator

router = Router(tags=["Site"])


class NewLetterhead(Body):
    name: str
    logo: str | None = Field(
        None, description="A PNG, JPEG or SVG in Base64. Empty removes it, and null keeps it."
    )


@router.get("/letterhead", response=Letterhead)
def get_letterhead(request: ApiRequest) -> Letterhead:
    """What heads the site's PDF and Word files."""
    return current_letterhead()


@router.put("/letterhead", response=Letterhead)
def replace_letterhead(request: ApiRequest, body: NewLetterhead) -> Letterhead:
    """For administrators."""
    require_administrator(request.auth)
    try:
        logo = None if body.logo is None else b64decode(body.logo.encode())
    except binascii.Error:
        raise Invalid("Send the logo in Base64.", "logo") from None
    set_letterhead(body.name, logo)
    return current_letterhead()
