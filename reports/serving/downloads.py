"""Sending a file to be saved, whatever its name holds."""

import re
import unicodedata
from urllib.parse import quote

from django.http import HttpResponse

from reports.workflow.papers import Downloadable


def attachment(download: Downloadable, *, inline: bool = False) -> HttpResponse:
    """`inline` lets the browser show it, which is safe only for a PDF."""
    media_type = download.media_type
    if media_type.startswith("text/") and "charset" not in media_type:
        media_type += "; charset=utf-8"
    headers = {
        "Content-Disposition": _disposition(
            "inline" if inline else "attachment", download.file_name
        ),
        "X-Content-Type-Options": "nosniff",
        "Cache-Control": "private, no-store",
    }
    return HttpResponse(download.content, content_type=media_type, headers=headers)


def _disposition(kind: str, file_name: str) -> str:
    """RFC 6266: an ASCII name that every client reads, then the real one if it differs."""
    name = "".join(c if c.isprintable() and c not in '/\\"' else "_" for c in file_name)
    name = name.strip(" .") or "download"
    letters = (c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    plain = re.sub(r"[^\w .,()+-]", "_", "".join(letters), flags=re.ASCII)
    header = f'{kind}; filename="{plain}"'
    return header if plain == name else f"{header}; filename*=UTF-8''{quote(name, safe='')}"
