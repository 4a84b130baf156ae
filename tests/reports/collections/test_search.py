import pytest
from asgiref.sync import async_to_sync

from agents.config import Config
from reports.collections.files import add_file
from reports.collections.indexing import index_pending
from reports.collections.search import languages, search, tables
from reports.models import Collection
from tests.agents.reading.samples import pdf

pytestmark = pytest.mark.django_db

RUSSIAN = "Выручка компании выросла за прошлый год, и это был очень хороший результат. "


def collection_of(files):
    collection = Collection.objects.create(name="Notes")
    for name, data in files.items():
        add_file(collection, name, data.encode() if isinstance(data, str) else data)
    index_pending()
    return collection.pk


def names(pk, text):
    return [hit.url.partition("/")[2] for hit in search([pk], text, 5)]


def test_a_hit_has_its_address_title_text_and_page():
    source = '#set document(title: "Review")\nCosts fell.\n#pagebreak()\nWafer prices rose.'
    pk = collection_of({"a b.pdf": pdf(source)})
    (hit,) = search([str(pk)], "the price of wafers in Mongolia", 5)
    assert (hit.url, hit.title) == (f"doc:{pk}/a b.pdf", "Review")
    assert (hit.text, hit.page) == ("Wafer prices rose.", 2)


def test_nothing_comes_from_another_collection():
    mine, theirs = collection_of({"a.txt": "Wafers."}), collection_of({"b.txt": "Secret wafers."})
    assert names(mine, f"secret wafers ¤{theirs.hex}") == ["a.txt"]
    assert search([], "wafers", 5) == []


def test_an_explanation_beats_a_table_of_contents():
    pk = collection_of(
        {
            "contents.md": "Wafer etching\n\nWafer etching tools\n\nWafer etching costs",
            "passing.md": "The plant does some etching, and it buys each wafer abroad.",
            "steps.md": "## Wafer etching\n\nAn acid removes the layers that no mask protects.",
        }
    )
    assert names(pk, "What is wafer etching?")[0] == "steps.md"


def test_rare_words_and_file_titles_count():
    files = {f"{n}.txt": f"The plant has {n} halls." for n in range(4)}
    pk = collection_of(files | {"x.txt": "Gallium is dear.", "Lithography.txt": "Light is used."})
    assert names(pk, "plant gallium")[0] == "x.txt"
    assert names(pk, "lithography") == ["Lithography.txt"]


@pytest.mark.parametrize(
    ("text", "found"),
    [("выручки", ["ru.txt"]), ("売上", ["ja.txt"]), ('" OR * NEAR( \x00 {', []), ("", [])],
)
def test_any_text_is_a_safe_query(text, found):
    pk = collection_of({"ru.txt": RUSSIAN, "ja.txt": "売上高は前年より増加しました。"})
    assert names(pk, text) == found


def test_languages_come_most_common_first():
    pk = collection_of({"a.txt": "The price of the wafers has risen.", "b.txt": RUSSIAN * 40})
    assert languages([pk]) == ["ru", "en"]


def test_tables_are_found_among_other_files():
    pk = collection_of({"a.txt": "Some prose.", "b.CSV": "City;Fee\nGraz;1,5\n", "c.csv": ""})
    (table,) = async_to_sync(tables)([pk], Config())
    assert (table.name, table.rows[:]) == ("b.CSV", [{"City": "Graz", "Fee": 1.5}])
