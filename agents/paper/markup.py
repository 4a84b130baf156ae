"""Between inline Markdown and styled text, in both directions."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby

from markdown_it import MarkdownIt
from markdown_it.token import Token

from agents.paper.styles import PLAIN, Stretch, StyledText, StyleKind
from agents.text.links import has_link

# Private-use characters stand in for a marker, a line break, and signs that must stay text.
CITED, BREAK, GONE = "\uf8e0", "\uf8e1", "\x00"
_SIGNS, _SHIELDED = "[(【（［<*/:.", "".join(map(chr, range(0xF8E2, 0xF8EC)))
SHIELD, SHIELD_ADDRESS = str.maketrans(_SIGNS[:7], _SHIELDED[:7]), str.maketrans(_SIGNS, _SHIELDED)
UNSHIELD = str.maketrans(_SHIELDED, _SIGNS)
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\u202a-\u202e\ud800-\udfff\uf8e0-\uf8eb\ufeff]")

# Models that write Russian also write the P in Cyrillic.
_ID = r"[PpРр] ?\d{1,9}"
IDS = rf"{_ID}(?:(?: ?[,;，、،&–-] ?| | and |, and )(?:{_ID}|\d{{1,9}}))*"
MARKER = re.compile(
    rf" ?(?:\[\[{IDS}\]\]|[\[【［] ?(?:\^|[^\W\d]+:? )?{IDS} ?[\]】］]"
    rf"|[(（](?:(?i:see|sources?:?|passages?) )?{IDS}[)）])"
)
_CODE_MARKER = re.compile(rf"\[{IDS}\]")
_EMPTY_ANCHOR = re.compile(
    r"\W*(?:sources?|link|here|ref|reference|url|read more|quelle|источник|ссылка|манбаъ"
    r"|来源|出典|المصدر|fuente)? ?\d*\W*",
    re.IGNORECASE,
)
_SITE = re.compile(r"\W*([\w.-]+\.(?:com|org|gov|edu)|[a-z\d.-]+\.(?:net|io))\W*")
LANGUAGE = r"[A-Za-z][\w+#.-]{0,29}"
_EMPHASIS: dict[StyleKind, str] = {"bold": "**", "italic": "*"}


class _Markdown(MarkdownIt):
    """Takes every link for one, as it was written. None is ever rendered."""

    def validateLink(self, url: str) -> bool:
        return True

    def normalizeLink(self, url: str) -> str:
        return url

    def normalizeLinkText(self, link: str) -> str:
        return link


# Models indent prose and underline paragraphs without meaning code or headings.
# Without `text_join`, an escaped sign stays a token of its own.
_UNMEANT = ["code", "lheading", "text_join"]
MARKDOWN = _Markdown("commonmark", {"html": False}).enable(["table", "strikethrough"])
MARKDOWN.disable(_UNMEANT)
# A line such as "[1]: https://…" would vanish, and so would the strokes through a word.
TYPED_MARKDOWN = _Markdown("commonmark", {"html": False}).enable("table")
TYPED_MARKDOWN.disable([*_UNMEANT, "reference"])


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("", text)


def flatten(tokens: Sequence[Token], by_person: bool = False) -> StyledText:
    """The text of inline tokens, with escaped signs shielded."""
    line, kinds = StyledText.of(), PLAIN
    links: list[tuple[int, str]] = []
    opened = []
    for index, token in enumerate(tokens):
        text = ""
        match token.type:
            case "text":
                text = token.content
            case "text_special":
                text = printable(token.content).translate(SHIELD)
            case "code_inline" if not by_person and _CODE_MARKER.fullmatch(token.content):
                text = token.content
            case "code_inline":
                line.extend(StyledText.of(token.content.translate(SHIELD), kinds | {"code"}))
            case "softbreak":
                text = " "
            case "hardbreak":
                text = BREAK
            case "image":
                address = str(token.attrs["src"])
                is_typed = by_person and not re.fullmatch(_ID, address)
                text = f"![{token.content}]({address})" if is_typed else GONE
            case "em_open" | "strong_open":
                if _is_literal(token, line.text, tokens[index + 1].content):
                    text = token.markup.translate(SHIELD)
                opened.append((text, kinds))
                kind: StyleKind = "italic" if token.tag == "em" else "bold"
                kinds = kinds if text else kinds | {kind}
            case "em_close" | "strong_close":
                text, kinds = opened.pop()
            case "link_open":
                links.append((len(line.text), str(token.attrs["href"])))
            case "link_close":
                start, address = links.pop()
                anchor = line.cut(start)
                line.extend((_typed_link if by_person else _link)(anchor, address))
        line.extend(StyledText.of(text, kinds))
    return line


def _is_literal(token: Token, before: str, inside: str) -> bool:
    """Whether what Markdown takes for emphasis is `2*3*4`, `count(*)`, `__init__` or a path."""
    if token.markup[0] == "_":
        is_name = token.markup == "__" and inside.isidentifier() and inside.islower()
        return is_name or before[-1:] in ("/", "=", ".", "-")
    attached = before[-1:].isascii() and (before[-1:].isalnum() or before[-1:] in ("_", ".", "/"))
    return token.markup == "*" and (attached or inside[:1] in (")", ".", ","))


def _link(anchor: StyledText, address: str) -> StyledText:
    """What is left of a model's link: its words if they say anything, and its markers."""
    marker = f"[{address}]" if re.fullmatch(_ID, address) else ""
    words, site = anchor.text, _SITE.fullmatch(anchor.text)
    if re.fullmatch(IDS, words):
        return StyledText.of(f"[{words}]{marker}")
    # "java.io" is a name, unless it is where the link leads.
    is_site = site and (marker or f"{site[1].lower()}/" in f"{address.lower()}/")
    if not MARKER.search(words) and (has_link(words) or is_site or _EMPTY_ANCHOR.fullmatch(words)):
        return StyledText.of(marker or GONE)
    anchor.extend(StyledText.of(marker))
    return anchor


def _typed_link(anchor: StyledText, address: str) -> StyledText:
    if re.fullmatch(IDS, anchor.text):
        anchor = StyledText.of(f"[{anchor.text}]")
    if address.removeprefix("mailto:") != anchor.text:
        anchor.extend(StyledText.of(f" ({address})"))
    return anchor


def inline_markdown(
    stretches: Iterable[Stretch], escape: Callable[[str], str], links: bool = False
) -> str:
    """Markdown that reads back as this text. Emphasis that would not is left out.

    `escape` makes plain words safe. With `links`, a person's addresses become links.
    """
    stretches = list(stretches)
    text = "".join(stretch.text for stretch in stretches)
    literal: set[StyleKind] = {"code", "link"} if links else {"code"}
    # Emphasis cannot open or close everywhere: "**a.**b" shows its stars.
    for wanted in (literal | set(_EMPHASIS), literal) if any(s.kinds for s in stretches) else ():
        kept = [Stretch(s.text, s.kinds & wanted) for s in stretches]
        written = _emphasised(kept, list(_EMPHASIS), escape)
        tokens = MARKDOWN.parseInline(written)[0].children or []
        if flatten(tokens, by_person=True).text.translate(UNSHIELD) == text:
            return written
    return escape(text)


def _emphasised(
    stretches: Iterable[Stretch], kinds: list[StyleKind], escape: Callable[[str], str]
) -> str:
    if not kinds:
        runs = groupby(stretches, lambda stretch: stretch.kinds - set(_EMPHASIS))
        return "".join(_words("".join(s.text for s in run), key, escape) for key, run in runs)
    kind, *inner = kinds
    written = ""
    for is_set, run in groupby(stretches, lambda stretch: kind in stretch.kinds):
        words = _emphasised(run, inner, escape)
        if is_set and (core := words.strip()):
            words = words.replace(core, f"{_EMPHASIS[kind]}{core}{_EMPHASIS[kind]}", 1)
        written += words
    return written


def _words(text: str, kinds: frozenset[StyleKind], escape: Callable[[str], str]) -> str:
    if "code" in kinds and not _CODE_MARKER.fullmatch(text):
        ticks = "`" + max(re.findall("`*", text), key=len)
        pad = " " if "`" in (text[0], text[-1]) else ""
        return f"{ticks}{pad}{text}{pad}{ticks}"
    return f"<{text}>" if "link" in kinds else escape(text)


def fenced(code: str, language: str) -> str:
    """A code block that its text cannot close."""
    fence = "`" + max(["``", *re.findall("`+", code)], key=len)
    return f"{fence}{language if re.fullmatch(LANGUAGE, language) else ''}\n{code}\n{fence}"
