"""The HTML pages, as a browser builds them."""

import json
import os
import shutil
import subprocess

import pytest

CHROMIUM = (
    shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
)
TEXT = "<script>document.title='run'+'ning'</script><img src=x> Ayşe dün İzmir'den geldi"

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")


def render_in_browser(page):
    flags = ["headless", "disable-gpu", "disable-quic", "no-first-run", "disable-sync", "dump-dom"]
    flags += [
        "disable-background-networking",
        "disable-component-update",
        f"user-data-dir={page.parent}/profile",
    ]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags.append("no-sandbox")
    dom = subprocess.check_output(
        [CHROMIUM, *(f"--{flag}" for flag in flags), page.as_uri()], encoding="utf-8", timeout=90
    )
    assert not any(markup in dom for markup in ("<script", "<img", "<link", "running"))
    assert "&lt;script&gt;" in dom
    return dom


def test_tag_page_shows_markup_as_text(run_cli, tmp_path):
    run_cli("tag", TEXT, "-o", tmp_path / "out.html")
    dom = render_in_browser(tmp_path / "out.html")
    assert "<mark" in dom and ">PERSON<" in dom


def test_evaluate_report_shows_scores_and_markup_as_text(run_cli, write_file, tmp_path):
    span = {"start": TEXT.index("Ayşe"), "end": TEXT.index(" dün"), "label": "<img>"}
    gold = write_file(
        "gold.jsonl", json.dumps({"text": TEXT, "spans": [span], "meta": {"domain": "forum"}})
    )
    run_cli("evaluate", "bundled", gold, "--report", tmp_path / "out.html")
    dom = render_in_browser(tmp_path / "out.html")
    assert all(
        part in dom
        for part in ("<th>forum</th>", "<polyline", 'class="confused"', 'class="differs">Ayşe')
    )
