"""The language that a request asks its report to be in."""

import re

from agents.text.language import LANGUAGES, language_code

# What some languages are called in others, without the endings.
FOREIGN_NAMES = {
    "en": "englisch английск англисӣ anglais inglés inglese inglês 英文 英语 英語",
    "de": "deutsch немецк allemand alemán tedesco alemão 德语 ドイツ語",
    "fr": "französisch французск français francés francese 法语",
    "es": "spanisch испанск espagnol español spagnolo 西班牙语",
    "ru": "russisch русск русӣ russe ruso 俄语",
    "zh": "chinesisch китайск chinois chino 中文 中国語",
    "ja": "japanisch японск japonais japonés 日语 日本語",
    "tg": "таджикск тоҷикӣ",
}
_FOREIGN = {name: code for code, names in FOREIGN_NAMES.items() for name in names.split()}
NAME = rf"(?P<name>{'|'.join([*LANGUAGES.values(), *_FOREIGN])})(?:ом|ий)?"
# The clause must end at the name: "in German banking" asks for no language.
ENDS = (
    r"(?: language| языке?)?(?=\s*(?:[.,;:!?)\n]|$"
    r"|(?:on|about|and|with|for|under|please|only|in|über|о)\b))"
)
IN_LANGUAGE = re.compile(
    rf",?\s*\b(?:in|into|auf|на|en|em|ба)\s+(?:plain |simple |formal )?{NAME}{ENDS}", re.I
)
OTHER_WAYS = [
    re.compile(pattern, re.I)
    for pattern in (
        rf"\blanguage:\s*{NAME}",
        rf"\ban? {NAME}(?:-language)? (?=white ?paper|version|translation)",
        rf"\ban? {NAME}-language (?=report|summary|answer|article)",
        rf"请?用{NAME}",
        rf"{NAME}で(?=書|答|回答)",
    )
]
ORDERING = re.compile(
    r"\b(?:answer|reply|respond|write|draft|prepare|produce|give|explain|summari[sz]e|translate"
    r"|report|please|words|bullet points|antwort\w*|schreib\w*|bitte|ответ\w*|напиш\w+"
    r"|répond\w*|rédige\w*|écri\w+|respond\w+|escrib\w+)\b",
    re.I,
)
POLITE = re.compile(r"(?:can|could|would|will) you\b", re.I)
# "Novels written in French" are a subject, and "it must be written in French" is a wish.
SUBJECT = re.compile(
    r"(?<! be )(?<!, )\b(?:written|published|spoken|taught|printed|sung|available|fluen\w+"
    r"|\w*words|verbs|nouns|grammar|books|literature|texts|courses|teaching)$",
    re.I,
)


def language_asked(question: str) -> str:
    match = _wish(question)
    return _code(match["name"]) if match else ""


def could_be_language(question: str, code: str) -> bool:
    """Whether the request names that language other than as its subject."""
    if asked := language_asked(question):
        return code == asked
    readers = re.compile(rf"{NAME}[- ](?:speak|language|version|read|only|please)", re.I)
    found = [*readers.finditer(question), *filter(_is_free, IN_LANGUAGE.finditer(question))]
    return any(_code(match["name"]) == code for match in found)


def without_language(question: str) -> str:
    match = _wish(question)
    if match and match.re is IN_LANGUAGE:
        return question[: match.start()] + question[match.end() :]
    return question


def _wish(question: str) -> re.Match[str] | None:
    for match in filter(_is_free, IN_LANGUAGE.finditer(question)):
        before = re.split(r"[.!?]\s|\n", question[: match.start()])[-1]
        is_asked = re.match(r"[^.!\n]*\?", question[match.end() :]) and not POLITE.match(before)
        stands_alone = match[0].startswith(",") or not before.strip(" (") or before[-1] in ".!?("
        if not is_asked and (stands_alone or ORDERING.search(before)):
            return match
    return next(filter(None, (way.search(question) for way in OTHER_WAYS)), None)


def _is_free(match: re.Match[str]) -> bool:
    before = match.string[max(match.start() - 40, 0) : match.start()]
    return match[0].startswith(",") or not SUBJECT.search(re.sub(r"\d[ -]words$", "", before))


def _code(name: str) -> str:
    try:
        return _FOREIGN.get(name.lower()) or language_code(name)
    except ValueError:
        return ""
