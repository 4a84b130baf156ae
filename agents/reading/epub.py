"""EPUB books, whose chapters are HTML pages."""

import posixpath
from urllib.parse import unquote

from agents.reading.anchors import anchors_in
from agents.reading.archives import open_archive
from agents.reading.converted.prepared import xml_in
from agents.reading.decoding import decode
from agents.reading.html.blocks import blocks_of, parse_html
from agents.reading.html.spelling import spell_out
from agents.reading.job import Extract, Job
from agents.reading.titles import stated_title


def read_epub(data: bytes, job: Job) -> Extract:
    """Not through anydoc, which would run superscripts into the figures before them."""
    archive = open_archive(data, job)
    path = "".join(xml_in(archive, "META-INF/container.xml").xpath("(//@full-path)[1]"))
    package = xml_in(archive, path)
    files = {
        item.get("id"): posixpath.normpath(
            posixpath.join(posixpath.dirname(path), unquote(item.get("href", "")))
        )
        for item in package.iter("{*}item")
    }
    chapters = [files.get(entry.get("idref")) for entry in package.iter("{*}itemref")]
    if set(chapters) & set(xml_in(archive, "META-INF/encryption.xml").xpath("//@URI")):
        raise job.unreadable("is locked against copying (DRM). Use a copy without the lock.")
    if not chapters or not set(chapters) <= set(archive.namelist()):
        raise job.damaged()
    sheets = [name for name in archive.namelist() if name.endswith(".css")]
    styles = "\n".join(archive.read(name).decode(errors="replace") for name in sheets)
    pages = [parse_html(decode(archive.read(str(name)), job)) for name in chapters]
    for page in pages:
        spell_out(page, styles)
    authors = [creator.text for creator in package.iter("{*}creator") if creator.text]
    return Extract(
        {None: [block for page in pages for block in blocks_of(page)]},
        title=stated_title(package.findtext(".//{*}title") or ""),
        details={"authors": authors},
        anchors=anchors_in(pages, ""),
    )
