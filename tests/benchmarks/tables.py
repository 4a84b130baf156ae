"""The peak memory of an `analyst` report on a large CSV file, for all of its processes.

python -m tests.benchmarks.tables [MEGABYTES ...]
"""

import random
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from agents.testing import ScriptedModel, ToolCall
from tests.support.processes import Process

CODE = """totals = {}
for r in rows:
    totals[r['region']] = totals.get(r['region'], 0) + r['revenue']
for region, total in totals.items():
    print('The total revenue for', region, 'is', round(total, 2))"""


def write_table(path, megabytes):
    chance, number = random.Random(0), 0
    with path.open("w") as file:
        file.write("id,date,region,product,channel,units,revenue\n")
        while file.tell() < megabytes * 10**6:
            number += 1
            day = f"2024-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}"
            labels = map(chance.choice, (["North", "South", "West"], "ABCDEFGH", ["web", "shop"]))
            amounts = f"{chance.randint(1, 99)},{chance.randint(100, 999_999) / 100}"
            file.write(f"{number},{day},{','.join(labels)},{amounts}\n")
    return number


def measure(megabytes):
    with tempfile.TemporaryDirectory() as folder, ScriptedModel() as model:
        model.on(lambda prompt: prompt.tools, ToolCall("run_python", {"code": CODE}), times=1)
        table, log = Path(folder, "sales.csv"), Path(folder, "log")
        rows = write_table(table, megabytes)
        settings = model.settings | {"FOOTNOTE_SOURCES": "documents"}
        command = [
            "research",
            "Which of the regions leads?",
            "--strategy",
            "analyst",
            "--docs",
            str(table),
        ]
        run = Process(Path(folder, "home"), settings, cold=True).launch(command, log, log)
        main, peak, own = psutil.Process(run.pid), [0], 0
        while run.poll() is None:
            with suppress(psutil.Error):
                processes = [main, *main.children(recursive=True)]
                peak = max(peak, [p.memory_info().rss // 2**20 for p in processes], key=sum)
                own = max(own, main.memory_info().rss // 2**20)
            time.sleep(0.05)
        assert "Ran program 1" in log.read_text(), log.read_text()
        print(f"{megabytes:g} MB, {rows:,} rows: {own} MB in the main process, {sum(peak)} in all")


if __name__ == "__main__":
    for size in sys.argv[1:] or ["7"]:
        measure(float(size))
