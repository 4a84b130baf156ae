"""Build the wheel, install it in an empty environment outside the checkout, and use it there.

Usage: python .ci/prove_wheel.py [UV]
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import threading
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

CHECKOUT = Path(__file__).resolve().parent.parent
# Half of what GPT Researcher installs.
MOST_MEGABYTES = 542
NOTE = """\
# Tidal power

The Rance tidal barrage in Brittany opened in 1966 and generates power from 24 turbines.

A tidal barrage generates power when sea water flows through its turbines as the tide turns.
"""


def require(holds: object, what: str) -> None:
    if not holds:
        sys.exit(f"Not proved: {what}")
    print(f"ok  {what}", flush=True)


def install(uv: str, scratch: Path) -> Path:
    subprocess.run([uv, "build", "--quiet", "--wheel", "-o", scratch, CHECKOUT], check=True)
    (wheel,) = scratch.glob("*.whl")
    environment = scratch / "environment"
    subprocess.run([uv, "venv", "--quiet", "--python", sys.executable, environment], check=True)
    subprocess.run([uv, "pip", "install", "--quiet", "--python", environment, wheel], check=True)
    size = sum(path.lstat().st_size for path in environment.rglob("*")) / 1e6
    require(size < MOST_MEGABYTES, f"the install takes {size:.0f} MB, under {MOST_MEGABYTES}")
    return environment / ("Scripts" if os.name == "nt" else "bin") / "footnote"


def get(url: str, token: str = "") -> str:
    request = Request(url, headers={"Authorization": f"Bearer {token}"} if token else {})
    with build_opener(ProxyHandler({})).open(request, timeout=30) as response:
        return response.read().decode(errors="replace")


def run(*command: str | Path) -> str:
    done = subprocess.run(command, stdout=subprocess.PIPE, timeout=180, check=True)
    return done.stdout.decode()


def prove_pages(footnote: Path, url: str) -> None:
    require(get(f"{url}/healthz").strip() == "ok", "it starts")
    login = get(f"{url}/accounts/login/")
    require('name="password"' in login, "it serves the login page")
    files = re.findall(r'"(/static/[^"]+)"', login)
    require(files and all(get(url + name) for name in files), "it serves its static files")
    token = run(footnote, "token", "owner", "--create").strip()
    collections = json.loads(get(f"{url}/api/v1/collections", token))
    require(collections["count"], "it brings the sample collection")


def prove_server(footnote: Path) -> None:
    command = [footnote, "start", "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        watchdog = threading.Timer(180, server.kill)
        watchdog.start()
        try:
            address = re.search(r"http://\S+", server.stdout.readline())
            require(address, "it prints its address")
            prove_pages(footnote, address[0])
        finally:
            server.terminate()
            server.wait()
            watchdog.cancel()


def prove_research(footnote: Path) -> None:
    Path("tides.md").write_text(NOTE)
    question = "How does a tidal barrage generate power?"
    report = run(footnote, "research", question, "--docs", "tides.md")
    require("turbines" in report and "[1]" in report, "it writes a cited report from a file")


def main() -> None:
    uv = sys.argv[1] if sys.argv[1:] else "uv"
    for name in list(os.environ):
        if re.match(r"FOOTNOTE_|OPENAI_|DATABASE_URL|REDIS_URL|PYTHONPATH|DJANGO_", name):
            del os.environ[name]
    with tempfile.TemporaryDirectory() as folder:
        footnote = install(uv, Path(folder))
        os.environ.update(FOOTNOTE_HOME=f"{folder}/home", FOOTNOTE_SOURCES="documents")
        os.environ["FOOTNOTE_EMBEDDING_MODEL"] = "off"
        os.chdir(folder)
        prove_server(footnote)
        prove_research(footnote)
        os.chdir(CHECKOUT)


if __name__ == "__main__":
    main()
