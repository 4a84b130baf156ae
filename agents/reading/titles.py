"""A title that a person would recognise, where a file states none or a machine's."""

import re
from urllib.parse import unquote

MACHINE_MADE = re.compile(
    r"(?i)^untitled|^microsoft \w+ - |\.(docx?|pdf|dvi|tex|indd|odt|rtf|pptx?|xlsx?|html?|qx[dp])$"
    r"|^(word |powerpoint )?(document|presentation|slide|title|layout|print|form \S+) ?\d*$"
    r"|^[\W\d]*$|^\S*(_|\d{4})\S*$|^\d+-[kq]$"
)
REGISTRANT = re.compile(r"(?i)\(exact name of (the )?(registrant|issuer)")
FORM = re.compile(r"\bFORM\s+(\d{1,2}-[A-Z]{1,2}(?:/A)?|[SF]-\d)\b", re.IGNORECASE)
PERIOD = re.compile(r"(?i)(?:(?:year|period) ended|event reported\)):?\s+(\w+\s\d\d?\s?,\s\d{4})")


def stated_title(title: str) -> str:
    """The title in a file's properties, unless a program made it up."""
    return "" if MACHINE_MADE.search(title.strip()) else title.strip()


def filing_title(cover: list[str]) -> str:
    """Company, form and date from the lines of an SEC cover, whose largest words name none."""
    text = " ".join(cover)
    at = next((number for number, line in enumerate(cover) if REGISTRANT.search(line)), 0)
    names = [line for line in cover[:at] if re.search(r"[^\W\d_]{2}", line)]
    form, period = FORM.search(text), PERIOD.search(text)
    if not names or not form:
        return ""
    company = "" if re.search(r"(?i)file n", names[-1]) else names[-1]
    return ", ".join(filter(None, [company, f"Form {form[1]}", period and period[1]]))


def title_from_name(name: str) -> str:
    stem = re.sub(r"\.[A-Za-z]\w{1,7}$", "", unquote(name).rpartition("/")[2])
    return " ".join(re.sub(r"[_+]|(?<!\d)-|-(?!\d)", " ", stem).split())
