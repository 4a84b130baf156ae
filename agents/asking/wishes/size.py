"""How long a request wants its report, and whether as a paper, a paragraph or bullets."""

import re
from dataclasses import dataclass

from agents.text.language import detect_language
from agents.text.sentences import sentence_spans
from agents.text.words import CHARACTERS_PER_WORD

# A smaller number belongs to the subject, as in "12-word seed phrases" or "GPT-4语言模型".
LEAST_WORDS = 50
USUAL_BULLETS = 5
# Above this length, bullets can only be a part of the report.
LONGEST_LIST = 400
WORDS_ON_A_PAGE = range(200, 701)

COUNTS = {
    word: count
    for spellings in (
        "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen",
        "einem zwei drei vier fünf sechs sieben acht neun zehn",
        "une deux trois quatre cinq six sept huit neuf dix",
        "una dos tres cuatro cinco seis siete ocho nueve diez",
        "одном двух трёх четырёх пяти шести семи восьми девяти десяти",
        "один два три четыре пять шесть семь восемь девять десять",
        "як ду се чор панҷ шаш ҳафт ҳашт нӯҳ даҳ",
        "一 二 三 四 五 六 七 八 九 十",
        "واحدة اثنتين ثلاث أربع خمس ست سبع ثماني تسع عشر",
    )
    for count, word in enumerate(spellings.split(), 1)
}
_COUNT_WORDS = "|".join(sorted(COUNTS, key=len, reverse=True))
COUNT = rf"(?<![\da-zа-я])(\d{{1,2}}|{_COUNT_WORDS})"
AMOUNT = (
    r"(?<![\d.,])(\d{1,3}(?:[,.\s']\d{3})+|\d+|\d{1,2}k"
    rf"|\b(?:a|{_COUNT_WORDS})[ -](?:hundred|thousand))"
)
WORDS = re.compile(
    rf"(?:{AMOUNT}\s*(?:-|–|to|bis)\s*)?{AMOUNT}[\s-]*"
    r"(?:words?\b|wörter\w*|worten?\b|слов(?:а|ам|ах)?\b|слів\b|калима\w*|mots\b|pala[bv]ras\b"
    r"|parole\b|woorden\b|słów\b|ord\b|kelime\w*|단어|كلم[ةا]\w*|(字|文字)|(?:语|語|词)(?![言法]))",
    re.I,
)
PAGES = re.compile(rf"(?<!the )(?:{COUNT}|\ba(?: single)?)[\s-](?:page[rs]?|seiten?)\b", re.I)
_ADJECTIVE = r"(?:(?:short|brief|concise|cited|key|main|kurzen?|кратк\w+)\s+)?"
BULLETS = re.compile(
    rf"{COUNT}(?:-bullet\b|[\s-]*{_ADJECTIVE}"
    r"(?:bullets\b|bullet[- ]?points?\b|bullet (?:summary|list|answer)|puces\b|viñetas\b"
    r"|stichpunkt|пунктах|тезис|банд|نقاط|[个条]要点|[つ点]の箇条書き))",
    re.I,
)
ANY_BULLETS = re.compile(
    r"\b(?:in|as|give|use|using|no|without|avoid|any|with|only)\s+(?:me\s+)?(?:a\s+)?"
    r"bullet(?:s|ed(?: list)?|[- ]points?|[- ]list)\b|(?:in|keine|ohne) stichpunkten?"
    r"|\bbullet(?:s|[- ]points),? (?:only|please)\b",
    re.I,
)
POINTS = re.compile(
    rf"{COUNT}\s+{_ADJECTIVE}(?:takeaways|points|reasons|findings|facts|tips|lessons|risks"
    r"|recommendations|things|insights|highlights|ideas|steps|pun[tk]\w+|пункт\w*)\b",
    re.I,
)
SHORT = re.compile(
    rf"\b(?:in|give|write)\s+(?:me\s+)?(?:a(?: single)?|a few|{COUNT})\s+(?:short\s+)?"
    r"(?:paragraph|sentence)s?\b|\b(?:one|single|two)-(?:paragraph|sentence)"
    r"(?= (?:\w+ )?(?:summary|answer|overview|explanation|description|version|reply|abstract))"
    r"|\bin einem absatz|одн[ои]м абзац",
    re.I,
)
BREVITY = re.compile(
    r"\b(?:briefly|in (?:brief|short|a nutshell|one line)|tl;?dr|(?:short|quick) answer|yes or no"
    r"|keep it (?:short|brief)|kurz|кратко|коротко|brièvement|brevemente)\b",
    re.I,
)
PAPER = re.compile(
    r"\b(?:(?:write|draft|prepare|create|produce|into|schreib\w*|erstell\w*|напиш\w+)\s+"
    r"(?:[\w,-]+\s+){0,5}?|(?:a|the) (?:full|complete|detailed)[\w-]*\s+)"
    r"(?:white ?paper|report|paper|article|essay|study|bericht|отч[её]т|доклад)\b"
    r"|^(?:(?:now|please) )*(?:expand|elaborate)\b",
    re.I,
)
_PART = (
    r"(?:summary|abstract|intro(?:duction)?|conclusion|overview|section|chapter|heading|appendix"
    r"|recommendations?|zusammenfassung|einleitung|fazit|abschnitt|резюме|введение|раздел)"
)
# What stands earlier in its clause when a length or a list is meant for one part.
PART_BEFORE = re.compile(
    r"\b(?:(?:open|start|begin|end|clos|finish|conclud|lead)\w* with|includ\w+|add|plus"
    r"|followed by|with an?|and an?|at the end|am ende|в конце"
    rf"|(?:the|its|each|every|an executive|die|der|das) (?:\w+ )?{_PART}(?! of (?!about|\d)))\b",
    re.I,
)
PART_AFTER = re.compile(
    r"\s*(?:each\b|apiece|at the (?:end|top|start)|am ende|в конце"
    rf"|(?:per|pro|(?:for|in|under) (?:the|each|every)) (?:\w+ )?{_PART})",
    re.I,
)
NAMES_A_PART = re.compile(rf"\s*(?:\w+ )?{_PART}", re.I)
WHOLE_AFTER = re.compile(r"\s*(?:(?:in )?total|overall|in all|altogether|insgesamt|всего)\b", re.I)
AS_A_WHOLE = re.compile(r"\b(?:in|as|only|just)\s+(?:an?\s+)?$|^(?:in|as|only) ", re.I)
NEGATION = re.compile(
    r"\b(?:no|not|never|without|avoid\w*|instead of|rather than|keine?|ohne|без|не|sans|sin)\b"
    r"(?! (?:more|longer|fewer|over|exceed|более|больше))|n[’']t\b(?! exceed)",
    re.I,
)
CLAUSE_END = re.compile(r"[.!?;](?=\s)|[\n。]|,\s|\bbut\b")
# In "the 500 words of the licence" the number describes the subject, not the report.
NOT_A_LENGTH = re.compile(r"\b(?:the|first|last|top|these|those)\s+$", re.I)
LEAD_IN = r",?\s*(?:\b(?:in|as|about|around|of|with|mit|на|в|an?)\s+){0,3}"
SIZE_PHRASE = re.compile(
    rf"{LEAD_IN}(?P<size>{WORDS.pattern}|{BULLETS.pattern}|(?:in|as) bullet[- ]points)"
    r"(?: in total| (?:executive )?(?:summary|abstract)\b(?! of))?",
    re.I,
)


@dataclass(frozen=True)
class Size:
    """`lengths` holds every length that could be the whole report's, and `words` the likeliest.

    `asides` are the places of lengths and formats that are ruled out or meant for one part.
    """

    words: int | None
    bullets: int | None
    short: bool
    full: bool
    lengths: tuple[range, ...]
    asides: tuple[int, ...]


def read_size(question: str, least: int = LEAST_WORDS, *, has_outline: bool = False) -> Size:
    is_paper = has_outline or bool(PAPER.search(question))
    stated = [(m, span) for m in WORDS.finditer(question) if (span := _length(m, least))]
    has_whole = is_paper or len(stated) > 1
    parts = [m for m, _ in stated if _is_part(m, has_whole)]
    wholes = [(m, span) for m, span in stated if m not in parts]
    wholes.sort(key=lambda pair: not WHOLE_AFTER.match(question, pair[0].end()))
    words = (wholes[0][1].start + wholes[0][1][-1]) // 2 if wholes else None
    is_long = has_outline or (words or 0) > LONGEST_LIST

    def whole_formats(*patterns: re.Pattern[str]) -> list[re.Match[str]]:
        found = [match for pattern in patterns for match in pattern.finditer(question)]
        aside = [m for m in found if is_long or _is_aside(m, is_paper)]
        parts.extend(aside)
        return [match for match in found if match not in aside]

    lists, paragraphs = whole_formats(BULLETS, ANY_BULLETS), whole_formats(SHORT)
    counted = next((m for m in lists if m.re is BULLETS), None) or POINTS.search(question)
    bullets = (_count(counted[1]) or None if counted else USUAL_BULLETS) if lists else None
    short = bool(bullets or paragraphs)
    return Size(
        words=words,
        bullets=bullets,
        short=short,
        full=is_paper and not short,
        lengths=tuple(span for _, span in wholes),
        asides=tuple(sorted(match.start() for match in parts)),
    )


def could_be_length(question: str, words: int) -> bool:
    """Whether the request's words bear this length for the whole, in words or in pages."""
    if lengths := read_size(question).lengths:
        return any(words in span for span in lengths)
    pages = (_count(match[1] or "1") for match in PAGES.finditer(question))
    return any(count and words // count in WORDS_ON_A_PAGE for count in pages)


def could_be_bullets(question: str, bullets: int) -> bool:
    """Whether it could ask for so many points and nothing else, as "List five reasons" does."""
    size = read_size(question)
    if size.full or size.asides or (size.words or 0) > LONGEST_LIST:
        return False
    found = (m for pattern in (BULLETS, POINTS) for m in pattern.finditer(question))
    return any(_count(m[1]) == bullets and not _is_aside(m, False) for m in found)


def could_be_short(question: str) -> bool:
    size = read_size(question)
    return size.short or bool(BREVITY.search(question) and not (size.full or size.words))


def remarks_on_form(question: str, size: Size) -> list[str]:
    spans = sentence_spans(question) if size.asides else []
    return [
        question[start:end][:300]
        for start, end in spans
        if any(start <= place < end for place in size.asides)
    ]


def without_size(text: str) -> str:
    def cut(match: re.Match[str]) -> str:
        length = WORDS.match(text, match.start("size"))
        if length and not _length(length, LEAST_WORDS):
            return match[0]
        return ""

    return SIZE_PHRASE.sub(cut, text).replace(" ()", "")


def _length(match: re.Match[str], least: int) -> range | None:
    before = match.string[max(match.start() - 20, 0) : match.start()]
    if NOT_A_LENGTH.search(before) and "-word" not in match[0]:
        return None
    amounts = sorted(_amount(text) for text in match.group(1, 2) if text)
    if match[3]:
        characters = CHARACTERS_PER_WORD.get(detect_language(match.string), 2)
        amounts = [round(amount / characters) for amount in amounts]
    is_meant = amounts[-1] >= least or (before.endswith(" in ") and match[0].endswith("words"))
    return range(amounts[0], amounts[-1] + 1) if is_meant else None


def _clause_before(match: re.Match[str]) -> str:
    return CLAUSE_END.split(match.string[max(match.start() - 120, 0) : match.start()])[-1]


def _is_part(match: re.Match[str], has_whole: bool) -> bool:
    """Without a whole beside it, "a 100-word summary" is all that is wanted."""
    text, end = match.string, match.end()
    if WHOLE_AFTER.match(text, end):
        return False
    if PART_AFTER.match(text, end):
        return True
    before = _clause_before(match)
    if NAMES_A_PART.match(text, end):
        is_ordered = not has_whole or re.match(r"\s*(?:write|give)\b.{0,12}$", before, re.I)
        return bool(PART_BEFORE.search(before)) or not is_ordered
    return has_whole and bool(PART_BEFORE.search(" ".join(before.split()[-6:])))


def _is_aside(match: re.Match[str], is_paper: bool) -> bool:
    before = _clause_before(match)
    near = " ".join(before.split()[-3:] + match[0].split()[:1])
    if NEGATION.search(near) or PART_AFTER.match(match.string, match.end()):
        return True
    if PART_BEFORE.search(" ".join(before.split()[-6:])):
        return True
    # A paper "in three bullet points" is those bullets. Any others are a part of it.
    is_whole = AS_A_WHOLE.search(before) or AS_A_WHOLE.match(match[0]) or match[0].count("-")
    return is_paper and not (is_whole and not NAMES_A_PART.match(match.string, match.end()))


def _count(text: str) -> int:
    return int(text) if text.isdecimal() else COUNTS.get(text.lower(), 0)


def _amount(text: str) -> int:
    if spelled := re.fullmatch(r"(\w+)[ -](hundred|thousand)", text, re.I):
        return (_count(spelled[1]) or 1) * (100 if spelled[2].lower() == "hundred" else 1000)
    return int(re.sub(r"\D", "", text)[:12] or 0) * (1000 if text[-1] in "kK" else 1)
