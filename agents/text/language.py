"""Telling languages apart, by ISO 639-1 code."""

import re
import threading
import unicodedata
from collections import Counter
from functools import cache
from typing import Any

from agents.text.function_words import FUNCTION_WORDS

_NAMES = """
    af Afrikaans Afrikaans, sq Albanian Shqip, am Amharic አማርኛ, ar Arabic العربية,
    hy Armenian Հայերեն, az Azerbaijani Azərbaycanca, eu Basque Euskara,
    be Belarusian Беларуская, bn Bengali বাংলা, bs Bosnian Bosanski, bg Bulgarian Български,
    my Burmese မြန်မာ, ca Catalan Català, zh Chinese 中文 汉语 漢語 简体中文 繁體中文 Mandarin,
    hr Croatian Hrvatski, cs Czech Čeština, da Danish Dansk, nl Dutch Nederlands, en English,
    et Estonian Eesti, fi Finnish Suomi, fr French Français, gl Galician Galego,
    ka Georgian ქართული, de German Deutsch, el Greek Ελληνικά, gu Gujarati ગુજરાતી,
    he Hebrew עברית, hi Hindi हिन्दी, hu Hungarian Magyar, is Icelandic Íslenska,
    id Indonesian Indonesia, ga Irish Gaeilge, it Italian Italiano, ja Japanese 日本語,
    kn Kannada ಕನ್ನಡ, kk Kazakh Қазақша, km Khmer ខ្មែរ, ko Korean 한국어, ky Kyrgyz Кыргызча,
    lo Lao ລາວ, lv Latvian Latviešu, lt Lithuanian Lietuvių, mk Macedonian Македонски,
    ms Malay Melayu, ml Malayalam മലയാളം, mr Marathi मराठी, mn Mongolian Монгол, ne Nepali नेपाली,
    no Norwegian Norsk nb nn, ps Pashto پښتو, fa Persian فارسی Farsi, pl Polish Polski,
    pt Portuguese Português, pa Punjabi ਪੰਜਾਬੀ, ro Romanian Română, ru Russian Русский,
    sr Serbian Српски, si Sinhala සිංහල, sk Slovak Slovenčina, sl Slovenian Slovenščina,
    es Spanish Español, sw Swahili Kiswahili, sv Swedish Svenska, tl Tagalog Filipino,
    tg Tajik Тоҷикӣ, ta Tamil தமிழ், te Telugu తెలుగు, th Thai ไทย, tr Turkish Türkçe,
    uk Ukrainian Українська, ur Urdu اردو, uz Uzbek Oʻzbekcha, vi Vietnamese, cy Welsh Cymraeg
"""
_ENTRIES = [entry.split() for entry in _NAMES.split(",")]
LANGUAGES: dict[str, str] = {code: name for code, name, *_ in _ENTRIES}
RIGHT_TO_LEFT = {"ar", "fa", "he", "ur", "ps"}

_CODES = {name.casefold(): entry[0] for entry in _ENTRIES for name in entry} | {"tiếng việt": "vi"}
# Below this, the two likeliest languages together, a guess is no better than the default.
CONFIDENCE_FLOOR = 0.65
_NOT_PROSE = re.compile(r"\S+://\S+|`[^`]*`")
_WORD = re.compile(r"\S*[^\W\d_]\S*")
_LATIN = re.compile(r"[A-Za-z\u00c0-\u024f\u1e00-\u1eff]+")
_OTHER_WORDS = frozenset().union(*(words for code, words in FUNCTION_WORDS.items() if code != "en"))
_ONLY_ENGLISH = (FUNCTION_WORDS["en"] - _OTHER_WORDS) | {"of", "write"}
_SHARERS = Counter(word for words in FUNCTION_WORDS.values() for word in words)
_OWNERS = {w: code for code, words in FUNCTION_WORDS.items() for w in words if _SHARERS[w] == 1}
_loading = threading.Lock()


def detect_language(text: str, default: str = "en") -> str:
    """The language of a question or passage, or `default` if too little speaks for one."""
    ranking = likely_languages(text)
    if sum(share for _, share in ranking[:2]) >= CONFIDENCE_FLOOR:
        return ranking[0][0]
    # Text in another script is not English, however unclear it is which language it is in.
    is_latin = not ranking or _LATIN.search(_telling_words(text))
    return ranking[0][0] if default == "en" and not is_latin else default


def likely_languages(text: str) -> list[tuple[str, float]]:
    """The likeliest languages with their probabilities, the best first."""
    prose = _telling_words(text)
    words = [word.strip(".,;:!?()\"'").lower() for word in prose.split()]
    english = sum(word in _ONLY_ENGLISH for word in words)
    foreign = sum(word in _OTHER_WORDS and word not in FUNCTION_WORDS["en"] for word in words)
    # The identifier takes a second or two and 90 MB to load, and plain English needs none.
    if english > foreign and english * 10 >= len(words):
        return [("en", 1.0)]
    if not prose or (prose.isascii() and len(words) < 3 and len(prose) < 16 and not foreign):
        return []
    with _loading:
        identifier = load_identifier()
    # A few words give the identifier little to go on, and a language's own small words tell more.
    owners = [_OWNERS[word] for word in set(words) if word in _OWNERS]
    weighed = {code: share * 4 ** owners.count(code) for code, share in identifier.rank(prose)}
    total = sum(weighed.values())
    return [(code, weight / total) for code, weight in Counter(weighed).most_common(3)]


def language_code(value: str) -> str:
    """The code for "de", "de-CH", "German" or "Deutsch"."""
    name = unicodedata.normalize("NFC", value).strip().casefold()
    if code := _CODES.get(name) or _CODES.get(re.split(r"[-_(]", name)[0].strip()):
        return code
    raise ValueError(
        f"“{value}” is not a language that Footnote knows. Give its English name, such as "
        f"German, or one of these codes: {', '.join(sorted(LANGUAGES))}."
    )


def is_right_to_left(language: str) -> bool:
    return language in RIGHT_TO_LEFT


def _telling_words(text: str) -> str:
    """The text without what keeps its spelling in every language: names, code and addresses."""
    words = _WORD.findall(_NOT_PROSE.sub(" ", unicodedata.normalize("NFC", text[:1500])))
    if not any(word.lower() in _ONLY_ENGLISH for word in words):
        unlatin = _WORD.findall(_LATIN.sub(" ", " ".join(words)))
        if sum(map(len, unlatin)) * 12 >= sum(map(len, words)):
            return " ".join(unlatin)
    # A long word with a capital is more likely a German noun than a name.
    plain = [w for w in words[1:] if not w[0].isupper() or (len(w) > 10 and w[1:].islower())]
    return " ".join(words[:1] + plain if plain or len(words) < 4 else words)


@cache
def load_identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    identifier.set_languages(list(LANGUAGES))
    return identifier
