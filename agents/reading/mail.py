"""Email, as EML or as Outlook's MSG, with its attachments."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from email import message_from_bytes, policy
from email.message import EmailMessage
from email.utils import parsedate_to_datetime
from pathlib import PurePosixPath

from agents.errors import FootnoteError
from agents.reading.anchors import anchors_in
from agents.reading.decoding import decode
from agents.reading.html.blocks import blocks_of, parse_html
from agents.reading.html.spelling import spell_out
from agents.reading.job import Extract, Job
from agents.reading.outline import Block, Heading
from agents.reading.plain import read_plain
from agents.reading.tidy import one_line

Read = Callable[[bytes, Job], Extract]
SIGNATURES = (".p7s", ".asc", ".sig")
# Above every heading that an attachment can have of its own.
ATTACHMENT_LEVEL, DEEPEST = -10, 5


@dataclass
class _Mail:
    headers: dict[str, str]
    text: str
    html: str
    attachments: list[tuple[str, bytes]]


def read_eml(data: bytes, job: Job, read: Read) -> Extract:
    # Servers may pad a line after the "=" that joins it to the next, which Python does not expect.
    data = re.sub(rb"=[ \t]+(?=[\r\n])", b"=", data.removeprefix(b"\xef\xbb\xbf"))
    message = message_from_bytes(data, policy=policy.default)
    if message.get_content_type() in ("multipart/encrypted", "application/pkcs7-mime"):
        raise job.encrypted()
    mail = _Mail(
        {n: str(message[n] or "") for n in ("Subject", "From", "To", "Cc", "Date")}, "", "", []
    )
    _gather(message, mail, job)
    return _extract(mail, job, read)


def _gather(part: EmailMessage, mail: _Mail, job: Job) -> None:
    kind, name = part.get_content_type(), part.get_filename()
    inner = [piece for piece in part.iter_parts() if isinstance(piece, EmailMessage)]
    if kind == "message/rfc822":
        mail.attachments.append((name or "message.eml", part.get_content().as_bytes()))
    elif kind == "multipart/alternative":  # The last is the richest.
        shown = [piece for piece in inner if piece.get_content_type() != "text/calendar"]
        for piece in shown[-1:]:
            _gather(piece, mail, job)
    elif part.is_multipart():
        for piece in inner:
            _gather(piece, mail, job)
    elif isinstance(data := part.get_payload(decode=True), bytes):
        if kind in ("text/plain", "text/html") and not name:
            text = decode(data, replace(job, media_type=str(part["Content-Type"] or "")))
            mail.text += f"{text}\n\n" if kind == "text/plain" else ""
            mail.html += text if kind == "text/html" else ""
        elif part.is_attachment() or not kind.startswith("image/"):  # Not a logo in the text.
            mail.attachments.append((name or "attachment", data))


def read_msg(data: bytes, job: Job, read: Read) -> Extract:
    from oxmsg import Message

    message = Message.load(data)
    headers = {
        "Subject": message.subject,
        "From": message.sender or "",
        "To": ", ".join(person.name or person.email_address for person in message.recipients),
        "Date": message.sent_date.strftime("%d %b %Y %H:%M %z") if message.sent_date else "",
    }
    html = message.html_body or ""
    attachments = [
        (file.file_name or "attachment", file.file_bytes or b"")
        for file in message.attachments
        if f"cid:{file.file_name}" not in html
    ]
    return _extract(
        _Mail(headers, "" if html else message.body or "", html, attachments), job, read
    )


def _extract(mail: _Mail, job: Job, read: Read) -> Extract:
    root, plain = parse_html(mail.html), read_plain(mail.text)
    spell_out(root)
    head = "\n".join(f"{name}: {one_line(value)}" for name, value in mail.headers.items() if value)
    blocks: list[Block] = [head, *plain.pages[None], *blocks_of(root)]
    whole = Extract({None: blocks}, mail.headers["Subject"], anchors=anchors_in([root], ""))
    whole.details["authors"] = list(filter(None, [mail.headers["From"].partition(" <")[0]]))
    with suppress(ValueError):
        whole.details["published"] = parsedate_to_datetime(mail.headers["Date"]).date().isoformat()
    warnings = []
    for name, data in mail.attachments:
        if PurePosixPath(name).suffix in SIGNATURES:
            continue
        name = one_line(name)
        inner = replace(
            job, name=f"{job.name}: the attachment {name}", media_type="", depth=job.depth + 1
        )
        try:
            if not data or job.depth == DEEPEST:
                raise inner.unreadable("cannot be read inside this message. Save it and add it.")
            attached = read(data, inner)
        except Exception as error:  # One broken attachment must not cost the whole message.
            warnings.append(str(error if isinstance(error, FootnoteError) else inner.damaged()))
            continue
        for number, found in attached.pages.items():
            # Its pages are not the message's, so their numbers go in the heading.
            place = f", page {number}" if number else ""
            place += ", read by OCR" if number in attached.recognised else ""
            blocks += [Heading(f"Attachment: {name}{place}", ATTACHMENT_LEVEL + job.depth), *found]
        whole.anchors += attached.anchors
        warnings.append(attached.warning)
    whole.warning = " ".join(filter(None, warnings))
    return whole
