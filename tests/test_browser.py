"""The views in a real JupyterLab, in both themes. Set SCREENSHOTS to a folder to keep pictures."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from helpers import SHARED

pytestmark = pytest.mark.slow

CELLS = [
    "import probtext as pt\nfrom probtext import course",
    "course.land_of_oz()",
    "course.groot_model().to_markov_chain()",
    "course.burglary()",
    'course.burglary().view({"JohnCalls": True, "MaryCalls": True})',
    'pt.Distribution({"$a$": 0.5, "<s>": 0.25, "<script>": 0.125, "किताब": 0.125})',
    'course.umbrella_world().explain.viterbi(["umbrella", "none"])',
]
if (NETWORKS := SHARED / "networks" / "standard").is_dir():
    for name, evidence in (("asia", {"xray": "yes"}), ("alarm", {"BP": "LOW"})):
        CELLS += [
            f"net = pt.read_bif({str(NETWORKS / name) + '.bif.gz'!r})\nnet",
            f"net.view({evidence})",
        ]

# What is wrong with the diagrams on the page: labels that are clipped, collide or leave their node.
FAULTS = """() => [...document.querySelectorAll(".probtext svg")].flatMap(svg => {
    const box = element => element.getBoundingClientRect(), faults = [];
    const inside = (a, b) =>
        a.left >= b.left && a.right <= b.right && a.top >= b.top && a.bottom <= b.bottom;
    const meet = (a, b) =>
        a.left < b.right && b.left < a.right && a.top + 1 < b.bottom && b.top + 1 < a.bottom;
    const texts = [...svg.querySelectorAll("text")];
    const frames = [...svg.querySelectorAll(".node > rect:first-child")];
    for (const text of texts) {
        const own = text.closest(".node")?.firstChild;
        if (!inside(box(text), box(own ?? svg)) || !inside(box(text), box(svg)))
            faults.push("clipped " + text.textContent);
        const others = [...texts, ...frames].filter(other => other != text && other != own);
        if (others.some(other => meet(box(text), box(other))))
            faults.push("overlapping " + text.textContent);
    }
    return faults;
})"""
BRIGHTNESS = """() => [getComputedStyle(document.querySelector(".probtext svg text")).fill,
    getComputedStyle(document.querySelector(".jp-Notebook")).backgroundColor].map(colour =>
    colour.match(/[\\d.]+/g).slice(0, 3).reduce((sum, part) => sum + part / 765, 0))"""


@contextmanager
def jupyter_lab(folder, theme):
    """A server on the loopback address, with its own settings. Yields the notebook's URL."""
    settings = {
        "apputils-extension/themes": {"theme": f"JupyterLab {theme}"},
        "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
        "notebook-extension/tracker": {"windowingMode": "none"},
    }
    for plugin, values in settings.items():
        path = folder / "lab" / "user-settings" / "@jupyterlab" / f"{plugin}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values))
    token = secrets.token_hex(16)
    environment = os.environ | {
        f"JUPYTER_{kind}_DIR": str(folder) for kind in ("CONFIG", "RUNTIME", "DATA")
    }
    options = [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        "--expose-app-in-browser",
        "--LabApp.extension_manager=readonly",
    ]
    command = [sys.executable, "-m", "jupyterlab", *options, f"--IdentityProvider.token={token}"]
    server = subprocess.Popen(command, cwd=folder, env=environment, stderr=subprocess.DEVNULL)
    try:
        for _ in range(600):
            if (found := list(folder.glob("jpserver-*.json"))) and (text := found[0].read_text()):
                break
            time.sleep(0.1)
        yield f"{json.loads(text)['url']}lab/tree/views.ipynb?token={token}"
    finally:
        server.terminate()
        server.wait(60)


@pytest.mark.parametrize("theme", ["Light", "Dark"])
def test_views_in_jupyterlab(tmp_path, theme):
    pytest.importorskip("jupyterlab")
    nbformat, playwright = (
        pytest.importorskip("nbformat"),
        pytest.importorskip("playwright.sync_api"),
    )
    chromium = shutil.which("chromium") or pytest.skip("chromium is not installed")
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(
        nbformat.v4.new_notebook(
            cells=list(map(nbformat.v4.new_code_cell, CELLS)), metadata=kernel
        ),
        tmp_path / "views.ipynb",
    )
    with jupyter_lab(tmp_path, theme) as url, playwright.sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=chromium).new_page(
            viewport={"width": 2000, "height": 2000}
        )
        page.set_default_timeout(120_000)
        page.goto(url)
        page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext"
            "?.session?.kernel?.connectionStatus == 'connected'"
        )
        page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
        page.wait_for_function(f"document.querySelectorAll('.probtext').length == {len(CELLS) - 1}")
        if folder := os.environ.get("SCREENSHOTS"):
            for number, view in enumerate(page.locator(".probtext").all()):
                view.screenshot(path=Path(folder, f"{theme}-{number}.png"))
        assert page.evaluate(FAULTS) == []
        ink, paper = page.evaluate(BRIGHTNESS)
        assert (paper - ink if theme == "Light" else ink - paper) > 0.6
        assert all(
            label in page.locator(".probtext").nth(4).inner_text()
            for label in ("$a$", "<s>", "<script>")
        )
        assert not page.locator(".probtext mjx-container").count()
