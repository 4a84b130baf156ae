"""What a column's name, with its unit and its values, says about the numbers in it."""

import re
from collections.abc import Set


def _words(words: str) -> re.Pattern[str]:
    return re.compile(rf"(?i)(?<![^\W\d_])(?:{'|'.join(words.split())})(?![^\W\d_])")


RATE = _words(r"""rates? ratio growth change share percent\w* pct margin yield per avg
    average mean median min max index score rating rank price age temp temperature density
    expectancy lat latitude lon longitude inflation yoy cagr unit.cost \w*quote \w*preis anteil
    wachstum alter taux prix tasa precio edad доля цена темп возраст""")
# True at one moment, so that they add up across places but never across time.
LEVEL = _words(r"""population inhabitants residents balance headcount employees staff fte stock
    inventory assets liabilities equity debt capacity subscribers members users customers
    outstanding cumulative ytd running reserves backlog arr mrr bevölkerung einwohner bestand
    mitarbeiter población habitants население остаток""")
AMOUNT = _words(r"""revenues? sales turnover income profit loss costs? expenses? expenditures?
    spend spending amount quantity qty units sold count orders imports exports tonnes tons volume
    wages fees? payments? paid hours visits clicks downloads births deaths emissions production
    budget donations? umsatz erlöse? kosten betrag menge anzahl gewinn ventes montant quantité
    ventas ingresos importe cantidad выручка продажи сумма количество расходы прибыль 売上高? 金額
    数量 销售额 金额""")
KEY = re.compile(
    r"(?i:(?:^|[\s_])(?:id|no\.?|nr\.?|num|number|zip|postcode|code|sku|key|#)$)|[a-z]I[Dd]$"
)
YEAR = _words("year yr fy jahr année año ano anno год сол 年度? 年份 سنة")
PERIOD = _words("period time date month quarter qtr week monat quartal mois mes месяц квартал")
YEARS = frozenset(range(1900, 2101))


def spaced(name: str) -> str:
    """unitPrice and unit_price as "unit price"."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", name)


def is_rate(name: str, unit: str = "") -> bool:
    """A share, a price, an age: anything whose sum means nothing."""
    has_sign = re.search(r"[%‰率]|[^\W\d]/[^\W\d]|[$€£]/", f"{name} {unit}")
    return bool(has_sign or RATE.search(spaced(name)))


def is_quantity(name: str) -> bool:
    return is_rate(name) or any(kind.search(spaced(name)) for kind in (LEVEL, AMOUNT))


def is_key(name: str) -> bool:
    return bool(KEY.search(name))


def are_years(name: str, values: Set[object]) -> bool:
    if not values or not values <= YEARS:
        return False
    years = sorted(int(str(value).partition(".")[0]) for value in values)
    follow = len(years) > 2 and years[-1] - years[0] == len(years) - 1
    is_named = YEAR.search(spaced(name)) or PERIOD.search(spaced(name))
    return bool(is_named or follow) and not is_quantity(name)


def are_numbered_periods(name: str, values: Set[object]) -> bool:
    """Months, quarters or weeks, by their number in the year."""
    return bool(PERIOD.fullmatch(name.strip())) and values <= set(range(1, 54))


def names_rows(name: str, values: Set[object]) -> bool:
    """Whether a column of numbers tells rows apart, and measures nothing."""
    return is_key(name) or are_years(name, values) or are_numbered_periods(name, values)
