"""The words that spell numbers and months, folded. Slashes join the forms of one word."""

from agents.text.words import fold

# From zero to nineteen, then the tens from twenty, then the hundreds. A dash skips a value.
_VALUES = [*range(20), *range(20, 100, 10), *range(200, 1000, 100)]
_COUNTING = [
    """zero one/first two/second/twice three/third four/fourth five/fifth six/sixth seven/seventh
    eight/eighth nine/ninth ten/tenth eleven/eleventh twelve/twelfth/dozen thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen/nineteenth twenty/twentieth thirty forty fifty
    sixty seventy eighty ninety""",
    """- ein/eine/eins/einer zwei drei vier fünf sechs sieben acht neun zehn elf zwölf dreizehn
    vierzehn fünfzehn sechzehn siebzehn achtzehn neunzehn zwanzig dreißig vierzig fünfzig sechzig
    siebzig achtzig neunzig""",
    """ноль один/одна/одно/одного два/две/двух/двумя три/трех/тремя четыре/четырех пять/пяти
    шесть/шести семь/семи восемь/восьми девять/девяти десять/десяти одиннадцать
    двенадцать/двенадцати
    тринадцать четырнадцать пятнадцать/пятнадцати шестнадцать семнадцать восемнадцать девятнадцать
    двадцать/двадцати тридцать/тридцати сорок/сорока пятьдесят/пятидесяти шестьдесят семьдесят
    восемьдесят девяносто двести/двухсот триста/трехсот четыреста пятьсот/пятисот шестьсот семьсот
    восемьсот девятьсот""",
    """сифр як ду се чор/чаҳор панҷ шаш ҳафт ҳашт нӯҳ даҳ ёздаҳ дувоздаҳ сенздаҳ чордаҳ понздаҳ
    шонздаҳ ҳабдаҳ ҳаждаҳ нуздаҳ бист/бисту сӣ/сию чил/чилу панҷоҳ/панҷоҳу шаст/шасту
    ҳафтод/ҳафтоду ҳаштод/ҳаштоду навад/наваду дусад/дусаду сесад чорсад панҷсад""",
    """صفر واحد/واحدة اثنان/اثنين ثلاثة/ثلاث أربعة/أربع خمسة/خمس ستة/ست سبعة/سبع ثمانية/ثماني
    تسعة/تسع عشرة/عشر - - - - - - - - - عشرون/عشرين ثلاثون/ثلاثين أربعون/أربعين خمسون/خمسين
    ستون/ستين سبعون/سبعين ثمانون/ثمانين تسعون/تسعين مئتان/مئتين""",
    """zéro un/une deux trois quatre cinq - sept huit neuf dix onze douze treize quatorze quinze -
    - - - vingt trente quarante cinquante soixante""",
    """cero uno/una dos tres cuatro cinco seis siete ocho nueve diez - doce trece catorce quince
    dieciséis diecisiete dieciocho diecinueve veinte treinta cuarenta cincuenta sesenta setenta
    ochenta noventa doscientos trescientos cuatrocientos quinientos""",
]
_SCALES = {
    10**2: "hundred hundert сто ста сад саду مئة مائة cien ciento 百",
    10**3: """thousand tausend tsd тыс тысяча тысячи тысяч тысячу ҳазор ҳазору ألف آلاف ألفا mille
        mil 千""",
    10**4: "万 萬",
    10**5: "lakh",
    10**6: """million millions mn mln millionen mio млн миллион миллиона миллионов مليون ملايين
        millón millones""",
    10**7: "crore",
    10**8: "亿 億",
    10**9: """billion bn milliarde milliarden mrd млрд миллиард миллиарда миллиардов مليار مليارات
        milliard milliards""",
    10**12: "trillion tn billionen трлн триллион триллиона триллионов تريليون billón billones 兆",
}
_MONTHS = [
    """january/jan february/feb march/mar april/apr may june/jun july/jul august/aug
    september/sep/sept october/oct november/nov december/dec""",
    "januar/jänner februar märz - mai juni juli - - oktober/okt - dezember/dez",
    """январь/января/январе/янв февраль/февраля/феврале/фев март/марта/марте
    апрель/апреля/апреле/апр май/мая/мае июнь/июня/июне июль/июля/июле август/августа/августе/авг
    сентябрь/сентября/сентябре/сент октябрь/октября/октябре/окт ноябрь/ноября/ноябре
    декабрь/декабря/декабре/дек""",
    """январ/январи феврал/феврали марти апрел/апрели майи/маи июн/июни июл/июли августи
    сентябр/сентябри октябр/октябри ноябр/ноябри декабр/декабри""",
    """يناير فبراير/شباط مارس/آذار أبريل/إبريل/نيسان مايو/أيار يونيو/حزيران يوليو/تموز أغسطس/آب
    سبتمبر/أيلول أكتوبر نوفمبر ديسمبر""",
    "janvier février mars avril - juin juillet août septembre octobre novembre décembre",
    "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
]


def _table(rows: list[str], values: list[int]) -> dict[str, int]:
    return {
        form: value
        for row in rows
        for value, forms in zip(values, fold(row).split(), strict=False)
        for form in forms.split("/")
        if form != "-"
    }


COUNTING = _table(_COUNTING, _VALUES)
COUNTING |= {
    f"{unit}und{ten}": COUNTING[unit] + COUNTING[ten]
    for unit in ["ein", *fold(_COUNTING[1]).split()[2:10]]
    for ten in fold(_COUNTING[1]).split()[20:]
}
COUNTING |= {digit: value for value, digit in enumerate("零一二三四五六七八九")} | {
    "两": 2,
    "〇": 0,
}
SCALES = {word: scale for scale, words in _SCALES.items() for word in fold(words).split()}
SCALES["十"] = 10
COUNTING |= {
    f"{unit}{word}": COUNTING[unit] * SCALES[word]
    for unit in ["ein", *fold(_COUNTING[1]).split()[2:20]]
    for word in ("hundert", "tausend")
}
MONTHS = _table(_MONTHS, list(range(1, 13)))

_SCALE_NAMES = {
    "en": "thousand million billion trillion",
    "de": "Tsd. Mio. Mrd. Bio.",
    "fr": "milliers millions milliards billions",
    "ru": "тыс. млн млрд трлн",
    "tg": "ҳазор млн млрд трлн",
}


def scale_name(scale: float, language: str) -> str:
    """What to write after a figure that is counted in thousands, millions and so on."""
    names = dict(zip((1e3, 1e6, 1e9, 1e12), _SCALE_NAMES.get(language, "").split(), strict=False))
    return names.get(scale, f"× {scale:,.0f}")
