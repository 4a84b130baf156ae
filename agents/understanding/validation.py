"""Making the brief: what the rules read, and as much of a model's reading as the words bear."""

import re
from collections.abc import Iterable
from contextlib import suppress

from agents.asking.brief import Brief, Item
from agents.asking.request import Request
from agents.asking.wishes import FORM_TERMS, asks_of, read_wishes, squeezed, topic_of
from agents.asking.wishes.files import could_be_file, safe_file_name
from agents.asking.wishes.headings import could_be_headings
from agents.asking.wishes.languages import could_be_language
from agents.asking.wishes.size import (
    LONGEST_LIST,
    could_be_bullets,
    could_be_length,
    could_be_short,
    without_size,
)
from agents.evidence.urls import urls_in
from agents.text.language import LANGUAGES, detect_language, language_code, likely_languages
from agents.text.words import fold, terms, words_in
from agents.understanding import prompts
from agents.understanding.reading import MOST_ITEMS, Interpretation

# A request this short may be keywords, whose language the detector often gets wrong.
KEYWORDS, CERTAIN, PLAUSIBLE = 6, 0.95, 0.3
_INSTRUCTIONS = " ".join(words_in(prompts.BRIEF))


def plain_topic(request: Request) -> str:
    """The gist without a model. A follow-up borrows the subject of the first question."""
    questions = [request.question, *(turn.question[:500] for turn in request.history[:1])]
    return " ".join(map(topic_of, questions))


def plain_brief(request: Request) -> Brief:
    """The brief that needs no model. Filing has read the length, language and name already."""
    wishes = read_wishes(request.question)
    asks = [plain_topic(request)] if request.history else asks_of(request.question)
    return Brief(
        words=request.words,
        bullets=request.bullets,
        language=request.language,
        file_name=request.file_name,
        headings=request.headings or list(wishes.headings),
        form=list(wishes.form),
        items=[Item(text=ask[:300] or request.question[:300]) for ask in asks[:MOST_ITEMS]],
    )


def validated(reading: Interpretation, request: Request, question: str, lengths: range) -> Brief:
    """`question` is the request's own with any clarification, and `lengths` what a site allows."""
    brief, question = plain_brief(request), squeezed(question)
    if could_be_headings(question, headings := _tidy(reading.headings)):
        brief.headings = headings
    _settle_size(brief, reading, request, question, lengths)
    if "language" in request.inferred:
        brief.language = _language(reading, request, question)
    name = (reading.file_name or "").strip()
    if "file_name" in request.inferred and not brief.file_name and could_be_file(question, name):
        brief.file_name = safe_file_name(name)
    brief.audience = next(iter(_quoted([reading.audience or ""], question)), "")
    known = fold(" ".join(brief.form))
    brief.form += [wish for wish in _quoted(reading.form, question) if fold(wish) not in known]

    items = [item for item in _own_words(reading.items, question) if _is_content(item, brief)]
    queries = [q for q in _own_words(reading.queries, question) if _is_query(q, brief)]
    # Words of another language cannot be held against the request's, but can against each other.
    is_foreign = brief.language != detect_language(question)
    subject = _subject(request, question) | set(terms(" ".join(queries) if is_foreign else ""))
    if subject.intersection(terms(" ".join(items))):
        brief.items = [Item(text=item) for item in items]
        brief.queries = queries
    else:
        brief.queries = [q for q in queries if _subject(request, question) & set(terms(q))]
    return brief


def standalone_question(reading: Interpretation, request: Request) -> str:
    """A follow-up as it can be understood alone, if the model's version is on the subject."""
    found = _own_words([reading.question], request.question)
    is_related = found and _subject(request, request.question) & set(terms(found[0]))
    return topic_of(found[0]) if is_related else plain_topic(request)


def _settle_size(
    brief: Brief, reading: Interpretation, request: Request, question: str, lengths: range
) -> None:
    if "words" in request.inferred:
        if reading.words and reading.words in lengths and could_be_length(question, reading.words):
            brief.words = reading.words
        elif reading.bullets and could_be_bullets(question, reading.bullets):
            brief.words, brief.bullets = read_wishes(request.question).words, reading.bullets
        elif reading.short and could_be_short(question) and not read_wishes(question).words:
            brief.words = None
    if brief.headings or (brief.words or 0) > LONGEST_LIST:
        brief.bullets = None


def _language(reading: Interpretation, request: Request, question: str) -> str:
    code = ""
    with suppress(ValueError):
        code = language_code(reading.language or "")
    if code and could_be_language(question, code):
        return code
    if not code or request.history or read_wishes(request.question).language:
        return request.language
    shares = dict(likely_languages(request.question))
    is_keywords = len(request.question.split()) <= KEYWORDS and request.question[:1].isascii()
    if code == "en" and is_keywords and not request.question.endswith("?"):
        return code if shares.get(request.language, 0) < CERTAIN else request.language
    return code if shares.get(code, 0) >= PLAUSIBLE else request.language


def _subject(request: Request, question: str) -> set[str]:
    earlier = (f"{turn.question} {turn.answer[:600]}" for turn in request.history)
    return set(terms(" ".join([question, *earlier]))) - FORM_TERMS


def _tidy(texts: Iterable[str]) -> list[str]:
    lines = (re.sub(r"^(?:[-*•#]+|\d{1,2}[.)]) ", "", " ".join(text.split())) for text in texts)
    first: dict[str, str] = {}
    for line in filter(words_in, lines):
        first.setdefault(fold(line), line)
    return list(first.values())


def _quoted(texts: Iterable[str], question: str) -> list[str]:
    """Those that are a part of the request, and not the request over again."""
    whole, topic = " ".join(words_in(question)), set(terms(topic_of(question)))
    return [
        text
        for text in _tidy(texts)
        if " ".join(words_in(text)) in whole and not (topic and topic <= set(terms(text)))
    ]


def _own_words(texts: Iterable[str], question: str) -> list[str]:
    """Those that are not the prompt handed back."""
    asked = " ".join(words_in(question))

    def is_echo(text: str) -> bool:
        words = " ".join(words_in(text))
        is_frame = re.match(r"Request:|Today is|Asked earlier:|Write the que", text)
        return bool(is_frame) or (words in _INSTRUCTIONS and words not in asked)

    return [text for text in _tidy(texts) if not is_echo(text)]


def _is_content(item: str, brief: Brief) -> bool:
    form = FORM_TERMS.union(terms(f"{brief.file_name} {LANGUAGES[brief.language]}"))
    return not form.issuperset(terms(without_size(item)))


def _is_query(query: str, brief: Brief) -> bool:
    stem = brief.file_name.removesuffix("txt")
    return not (urls_in(query) or (stem and stem.lower() in query.lower()))
