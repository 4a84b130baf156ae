"""The report's sources for BibTeX, biblatex and reference managers."""

import hashlib
import re
import unicodedata
from urllib.parse import quote

from agents.api import Exporter, Origin, Paper

_LATEX = str.maketrans(
    {
        **{character: "\\" + character for character in "#$%&_"},
        # BibTeX counts braces even after a backslash, so an odd one would swallow the file.
        "{": r"\textbraceleft{}",
        "}": r"\textbraceright{}",
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
    }
)
_DATE = re.compile(r"(\d{4})(-\d\d){0,2}")


class BibTex(Exporter):
    """The sources as BibTeX entries, for LaTeX, Zotero or JabRef."""

    name = "bib"
    title = "BibTeX sources"
    api_version = 1
    media_type = "application/x-bibtex; charset=utf-8"

    def export(self, paper: Paper) -> bytes:
        paper = paper.printable()
        # BibTeX has no comments: an at sign starts an entry wherever it stands.
        title = paper.title.replace("@", "(at)")
        entries = [f"% {paper.label('sources')}: {title}\n"]
        keys: set[str] = set()
        for origin in paper.references:
            key = _key(origin)
            while key in keys:
                key += "x"
            keys.add(key)
            fields = "".join(f"  {n} = {{{v}}},\n" for n, v in _fields(origin).items() if v)
            entries.append(f"@{_kind(origin)}{{{key},\n{fields}}}\n")
        return "\n".join(entries).encode()


def _kind(origin: Origin) -> str:
    if origin.details.patent_number:
        return "patent"
    # A DOI from arXiv names a preprint.
    if origin.details.doi and not origin.details.doi.startswith("10.48550/"):
        return "article"
    return "online" if origin.is_web else "misc"


def _key(origin: Origin) -> str:
    """Made from the source alone, so that it is the same in every revision and report."""
    details = origin.details
    author = details.authors[0].partition(",")[0] if details.authors else ""
    words = _ascii_words(author)[-1:] or _ascii_words(details.assignee or origin.title)
    word = next((word for word in words if word not in ("a", "an", "the")), "source")
    date = _DATE.match(details.published)
    digest = hashlib.sha256(origin.url.encode()).hexdigest()[:6]
    return f"{word[:20]}{date[1] if date else ''}-{digest}"


def _ascii_words(text: str) -> list[str]:
    bare = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    return re.findall("[a-z]+", bare.lower())


def _fields(origin: Origin) -> dict[str, str]:
    details = origin.details
    date = _DATE.match(details.published)
    return {
        # The second pair of braces keeps the title's capitals.
        "title": f"{{{(origin.title or origin.location).translate(_LATEX)}}}",
        "author": " and ".join(_name(author) for author in details.authors if author),
        "holder": details.assignee and f"{{{details.assignee.translate(_LATEX)}}}",
        "number": details.patent_number.translate(_LATEX),
        "year": date[1] if date else "",
        "date": date[0] if date else "",
        "doi": _verbatim(details.doi),
        "url": _verbatim(origin.url) if origin.is_web else "",
        "urldate": origin.fetched_at.date().isoformat() if origin.is_web else "",
        "howpublished": "" if origin.is_web else origin.location.translate(_LATEX),
    }


def _name(author: str) -> str:
    """Braces keep BibTeX from taking an organisation for several people."""
    whole = re.search(r"(?i)\band\b|&|,.*,|^,|,$", author)
    return f"{{{author.translate(_LATEX)}}}" if whole else author.translate(_LATEX)


def _verbatim(address: str) -> str:
    return re.sub(r"[{}\\^]", lambda found: quote(found[0]), address)
