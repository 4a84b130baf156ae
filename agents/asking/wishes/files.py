"""The name under which a request wants its report saved."""

import re

_NAME = r"\.(?:txt|md|pdf|docx|html)"
NAME = (
    rf"""(?:["“«'`]([^"”»'`\n]{{1,150}}{_NAME})["”»'`]"""
    rf"""|(?<![!-9;-~])([^\s"“«'`:]{{1,150}}{_NAME})(?![a-z]))"""
)
SAVING = (
    r"\b(?:save|store|export|name|call|put|output|deliver|speicher|exportier|сохрани|назови"
    r"|enregistr|guárd|guard|salv)"
)
FILE_NAME = re.compile(
    rf"(?:(?:,? and |[,;] )?(?:please )?{SAVING}\w*\b(?:[^.?!\n]{{0,40}}?\b(?:as|to|it|als|unter"
    r"|как|sous|como|come)| (?:it|this|the (?:report|result|answer|paper|file))"
    r" (?:in|into|under)| в)"
    r"|\bwrite (?:it|the \w+) to|\bfile ?name(?: is)?|\boutput file"
    r"|\b(?:file|datei|файл[е]?) (?:named|called)|保存为|ファイル名は?|باسم)"
    rf"(?:\s+(?:the\s+|a\s+)?(?:file(?: named| called)?|файл))?[\s:]*{NAME}",
    re.I,
)


def file_asked(question: str) -> str:
    named = FILE_NAME.search(question)
    return (named[1] or named[2]) if named else ""


def could_be_file(question: str, name: str) -> bool:
    """Whether the name is spoken of as a place to save to, unlike "What does robots.txt do?"."""
    place = rf"{SAVING}[^.?!\n]{{0,60}}(?<![\w/]){re.escape(name)}(?![^.!\n]*\?)"
    return bool(re.search(f"{_NAME}$", name, re.I) and re.search(place, question, re.I))


def without_file(question: str) -> str:
    return FILE_NAME.sub("", question)


def safe_file_name(name: str) -> str:
    """A name for a .txt file that is no path and is legal on every system, or an empty string."""
    stem = re.split(r"[/\\]", name.strip())[-1]
    stem = re.sub(f"{_NAME}$", "", stem, flags=re.I)
    stem = "".join(c if c.isprintable() and c not in '<>:"|?*' else "_" for c in stem)
    stem = stem.encode()[:150].decode(errors="ignore").strip(" .")
    if re.fullmatch(r"con|prn|aux|nul|(com|lpt)\d", stem.partition(".")[0], re.I):
        stem = f"_{stem}"
    return f"{stem}.txt" if stem else ""
