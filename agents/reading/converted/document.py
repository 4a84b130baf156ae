"""From a word processor's or a slide show's file to its text."""

import re
from collections.abc import Iterable

import anydoc

from agents.reading.anchors import web_anchors
from agents.reading.archives import open_archive
from agents.reading.converted.binary import prepare_doc, prepare_ppt
from agents.reading.converted.blocks import Walk
from agents.reading.converted.ooxml import prepare_docx, prepare_pptx
from agents.reading.converted.opendocument import prepare_opendocument
from agents.reading.converted.prepared import LOWER, NEW_SLIDE, RAISE, Prepared
from agents.reading.converted.rtf import prepare_rtf
from agents.reading.job import Extract, Job
from agents.reading.kinds import Converted
from agents.reading.outline import Block, Heading, text_in
from agents.reading.tidy import one_line
from agents.reading.titles import stated_title

PAGE_NUMBER = re.compile(r"(?i)(?:page|seite|стр\w*|of|von|из|[\W\d])*")


def read_converted(data: bytes, kind: Converted, job: Job) -> Extract:
    prepared, with_superscripts_struck = prepare(data, kind, job)
    walk = Walk(convert(prepared.data, kind, job))
    if with_superscripts_struck:
        walk = Walk(convert(with_superscripts_struck, kind, job), struck_only=walk.struck)
    margins = (one_line(re.sub(f"[{RAISE}{LOWER}]", "", text)) for text in prepared.margins)
    said = [text for text in dict.fromkeys(margins) if not PAGE_NUMBER.fullmatch(text)]
    pages = _by_slide(walk.blocks) if kind in ("pptx", "odp") else {None: [*said, *walk.blocks]}
    headings = (b.text for blocks in pages.values() for b in blocks if isinstance(b, Heading))
    return Extract(
        pages,
        title=stated_title(prepared.title) or next(filter(None, headings), ""),
        anchors=web_anchors(walk.links),
        warning=prepared.warning and f"{job.name} {prepared.warning}",
    )


def prepare(data: bytes, kind: Converted, job: Job) -> tuple[Prepared, bytes | None]:
    match kind:
        case "doc":
            return prepare_doc(data)
        case "ppt":
            return prepare_ppt(data), None
        case "rtf":
            return prepare_rtf(data), None
    archive = open_archive(data, job)
    if kind in ("odt", "odp"):
        if b"encryption-data" in archive.read("META-INF/manifest.xml"):
            raise job.encrypted()
        return prepare_opendocument(archive), None
    return prepare_docx(archive) if kind == "docx" else prepare_pptx(archive), None


def convert(data: bytes, kind: Converted, job: Job) -> anydoc.Document:
    try:
        return anydoc.to_document(data, kind)
    except anydoc.EncryptedError:
        raise job.encrypted() from None
    except anydoc.ResourceLimitError:
        raise job.unreadable("is too intricate to read. Split it into smaller files.") from None
    except anydoc.UnsupportedError:
        raise job.unreadable("is in too old a format. Save it as DOCX or PPTX.") from None
    except anydoc.ConvertError:
        raise job.damaged() from None


def _by_slide(blocks: Iterable[Block]) -> dict[int | None, list[Block]]:
    slides: list[list[Block]] = []
    for block in blocks:
        text = text_in(block)
        if text.startswith(NEW_SLIDE) or not slides:
            slides.append([Heading("", 0)])
        if text.startswith(NEW_SLIDE):
            block = Heading(text[1:], block.level) if isinstance(block, Heading) else text[1:]
        slides[-1].append(block)
    return dict(enumerate(slides, 1))
