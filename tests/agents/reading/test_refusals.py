import struct
import subprocess
import sys
import threading

import psutil
import pytest

from agents.config import Config
from agents.errors import FootnoteError, LimitExceeded, UnreadableFile
from agents.reading.job import Job
from agents.reading.pool import ReadingProcess
from agents.reading.read import WORKERS, read_bytes, submit
from tests.agents.reading.samples import docx, read, xlsx, zipped

SLOW = b"Name,N\n" + b"word,1\n" * 2_000_000


def job(name="a.csv"):
    return Job("text", name, max_mb=100, max_pages=10, max_unpacked_mb=500, timeout=60)


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.txt", b"", "is empty"),
        ("a.txt", b"\xef\xbb\xbf \r\n", "is empty"),
        ("a.docx", docx(""), "is empty"),
        ("a.pdf", b"%PDF-1.7\n1 0 obj", "is damaged"),
        ("a.pdf", bytes(range(256)) * 9, "is damaged"),
        ("a.docx", docx("<w:p/>")[:-30], "is damaged"),
        ("a.docx", docx("<w:p>"), "could not be read.*damaged"),
        ("a.xlsx", zipped({"xl/workbook.xml": "<"}), "is damaged"),
        ("a.docx", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(99), "is damaged"),
        ("a.zip", zipped({"a.txt": "text"}), "is an archive"),
        ("a.txt", b"\x89PNG\r\n", "is (an image|damaged)"),
        ("a.bin", bytes(range(256)) * 9, "is not a kind of file"),
    ],
    ids=range(12),
)
def test_an_unreadable_file_is_named_with_its_cause(name, data, cause):
    with pytest.raises(UnreadableFile, match=f"^{name} {cause}"):
        read(data, name)


def test_a_large_file_names_the_setting():
    with pytest.raises(LimitExceeded, match=r"big\.txt is larger.*FOOTNOTE_MAX_FILE_MB"):
        read(b"x" * 2000, "big.txt", max_file_mb=0.001)


@pytest.mark.parametrize("lying", [False, True])
def test_a_zip_bomb_is_refused_whatever_its_headers_say(lying):
    size = 5_000_000
    bomb = zipped({"word/document.xml": " " * size})
    if lying:
        bomb = bomb.replace(struct.pack("<I", size), struct.pack("<I", 10))
    with pytest.raises(LimitExceeded, match="FOOTNOTE_MAX_UNPACKED_MB"):
        read(bomb, "bomb.docx", max_unpacked_mb=1)


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces the memory cap.")
@pytest.mark.parametrize(
    ("corner", "cause"),
    [("CA1048576", "FOOTNOTE_MAX_UNPACKED_MB"), ("XFD1048576", "too many cells")],
)
def test_a_vast_empty_sheet_harms_nothing_else(corner, cause):
    corners = f'<row><c r="A1"><v>1</v></c></row><row><c r="{corner}"><v>1</v></c></row>'
    with pytest.raises(FootnoteError, match=cause):
        read(xlsx(Wide=f"<sheetData>{corners}</sheetData>"), "wide.xlsx")
    assert read("Still here.").text == "Still here."


async def test_slow_files_time_out_and_hold_up_no_web_page():
    await read_bytes(b"<p>Warm.</p>", "page", Config(), url="https://a.example/")
    hasty = Config.load({"FOOTNOTE_FILE_TIMEOUT": "1"})
    slow = [submit("text", SLOW, "slow.csv", hasty) for _ in range(4 * WORKERS)]
    page = await read_bytes(b"<p>Quick.</p>", "page", Config(), url="https://a.example/")
    assert page.text == "Quick."
    assert not all(reading.done() for reading in slow)
    for reading in slow:
        with pytest.raises(LimitExceeded, match=r"slow\.csv took.*FOOTNOTE_FILE_TIMEOUT"):
            reading.result()
    assert read("Still here.").text == "Still here."


def test_a_slow_web_page_has_the_shorter_time_of_a_page():
    with pytest.raises(LimitExceeded, match="FOOTNOTE_PAGE_TIMEOUT"):
        read(SLOW, "slow.csv", url="https://a.example/slow.csv", page_timeout=0.2)


def test_a_reader_that_dies_is_replaced():
    worker = ReadingProcess()
    threading.Timer(0.2, worker.start().kill).start()
    with pytest.raises(UnreadableFile, match=r"a\.csv stopped the reader"):
        worker.run(job(), SLOW)
    assert worker.run(job("a.txt"), b"Next.")["page"]["parts"][0]["text"] == "Next."
    worker.stop()


def test_readers_end_when_the_server_is_killed():
    server_code = (
        "from agents.reading.pool import ReadingProcess; from agents.reading.job import Job;"
        f"worker = ReadingProcess(); worker.run({job()!r}, b'a');"
        "print(worker.process.pid, flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", server_code], **pipes) as server:
        reader = psutil.Process(int(server.stdout.readline()))
        server.kill()

    def has_ended():
        try:
            return reader.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    assert any(has_ended() or threading.Event().wait(0.05) for _ in range(200))


def test_readers_load_no_framework():
    modules = ", ".join(
        f"agents.reading.{name}" for name in ("worker", "pdf.document", "html.webpage", "columns")
    )
    code = f"import sys, {modules}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"django", "langchain_core", "pydantic"} & set(loaded)
