"""Plays Claude Code for the tests. `conftest.py` puts a line with its HABITS before this text."""

import json
import os
import subprocess
import sys
import time
import urllib.request
from pathlib import Path
from xml.sax.saxutils import escape


def files_in(top):
    files = (path for path in top.rglob("*") if path.is_file() and ".git" not in path.parts)
    return {str(path.relative_to(top)): path.read_text() for path in files}


habits = globals()["HABITS"]
if sys.argv[1:] == ["--version"]:
    print(habits.get("version", "9.8.7"), "(a stand-in)")
    sys.exit()

root = next((up for up in [Path.cwd(), *Path.cwd().parents] if up.name == "repo"), Path.cwd())
child = subprocess.Popen(["sleep", habits["nap"]], start_new_session=habits.get("daemon", False))
seen = {
    "variables": dict(os.environ),
    "root": str(root),
    "files": files_in(root),
    "home": files_in(Path.home()),
    "readable": [path for path in habits.get("peeks", []) if os.path.exists(path)],
    "replies": [],
}
for url, proxies in habits.get("calls", []):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler(proxies))
    try:
        seen["replies"].append(opener.open(url, timeout=5).status)
    except OSError as error:
        seen["replies"].append(getattr(error, "code", "unreachable"))
Path(habits["log"] + ".new").write_text(json.dumps(seen))
os.replace(habits["log"] + ".new", habits["log"])
time.sleep(habits.get("hangs", 0))
if "dies" in habits:
    sys.exit(habits["dies"])


def instructions(folder):
    files = [folder / name for name in habits.get("names", ["CLAUDE.md"])]
    texts = (file.read_text()[: habits.get("cap")] for file in files if file.exists())
    if habits.get("escapes"):
        texts = (escape(text, {'"': "&quot;", "\u200c": ""}) for text in texts)
    if "drops" in habits:
        texts = (text.replace(f"\n{habits['drops']}\n", "\n") for text in texts)
    if habits.get("joins"):
        texts = (f"<rules>{text.strip()}</rules>" for text in texts)
    return [text for text in texts if habits.get("refuses", "\0") not in text]


messages = [habits.get("own_words", "You are a stand-in."), *instructions(Path.cwd())]
while True:  # the mock is every agent's proxy, which lets this pose as another one
    body = json.dumps({"tools": ["Read"], "messages": messages}).encode()
    with urllib.request.urlopen(os.environ["HTTP_PROXY"] + "/v1/messages", body) as answer:
        events = [json.loads(line[5:]) for line in answer if line.startswith(b"data:")]
    call = events[2]["delta"].get("partial_json")
    if not call:
        break
    file = Path(json.loads(call)["file_path"])
    messages += [file.read_text(), *instructions(file.parent)]
