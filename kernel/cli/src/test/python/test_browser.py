"""`kindling lab`, and what Chromium draws of a notebook: live, reopened and exported."""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys

import nbformat
import pytest
from harness import PATIENCE, eventually
from nbconvert import HTMLExporter
from playwright.sync_api import expect, sync_playwright

CELLS = [
    """%%profile
    var rows = spark.range(0, 4, 1, 4).selectExpr("id % 2 as `<u>k`", "id");
    var slow = udf("long", (Long id) -> { Thread.sleep(400); return id; });
    toFrame(rows.groupBy("<u>k").agg(sum(slow.apply("id"))))""",
    'plot(rows).bar("<u>k", "id")',
]
DRAWN = "images => images.filter(image => image.naturalWidth > 0).map(image => image.alt)"


def is_listening(address):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", int(address.rpartition(":")[2]))) == 0


@pytest.fixture(scope="module")
def lab(installation, tmp_path_factory):
    """The work folder, and a function from a path on the server to its address."""
    folder = tmp_path_factory.mktemp("lab") / "work"
    command = [installation.command, "lab", folder, "--no-browser", "--port=0"]
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
        # A shell starts a background job with Ctrl+C ignored, and children inherit that.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as server:
        try:
            found = (
                re.search(r"(http://127.0.0.1:[1-9]\d*)/lab\S*(\?token=\w+)", line)
                for line in server.stdout
            )
            address, token = next(filter(None, found)).groups()
            # The server prints its address a moment before it listens.
            eventually(lambda: is_listening(address), "JupyterLab listens")
            yield folder, lambda path: address + path + token
        finally:
            os.killpg(server.pid, signal.SIGINT)
            server.communicate(timeout=PATIENCE)


@pytest.fixture(scope="module")
def page():
    """A page that can reach this machine alone, so that whatever it shows works offline."""
    chromium = shutil.which("chromium")
    if not chromium:
        subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=chromium,
            args=["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
        )
        opened = browser.new_page(viewport={"width": 1300, "height": 2400})
        opened.set_default_timeout(PATIENCE * 1000)
        expect.set_options(timeout=PATIENCE * 1000)
        yield opened
        browser.close()


def expect_the_drawings(page):
    def drawn():
        found = page.locator(".jp-OutputArea img:visible").evaluate_all(DRAWN)
        return len(found) == 3 and [text.split(" of ")[0] for text in found]

    assert eventually(drawn, "three pictures are drawn") == ["Timeline", "Graph", "Bar chart"]
    expect(page.get_by_text("your function").locator("visible=true").first).to_be_visible()
    expect(page.locator(".jp-OutputArea u")).to_have_count(0)


def test_lab_serves_the_course_without_its_solutions(lab, page):
    _, address = lab
    listing = page.request.get(address("/api/contents")).json()
    assert sorted(item["name"] for item in listing["content"]) == ["exercises", "notebooks"]
    kernels = page.request.get(address("/api/kernelspecs")).json()
    assert kernels["default"] == "kindling"
    assert kernels["kernelspecs"]["kindling"]["spec"]["display_name"] == "Java (Spark)"


def test_a_profile_and_a_plot_show_live_reopened_and_exported(lab, page, tmp_path):
    folder, address = lab
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(c) for c in CELLS])
    notebook.metadata.kernelspec = {"name": "kindling", "display_name": "Java (Spark)"}
    nbformat.write(notebook, folder / "live.ipynb")
    page.goto(address("/lab/tree/live.ipynb"))
    page.get_by_text("Java (Spark) | Idle").wait_for()
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.get_by_text("Run All Cells", exact=True).click()
    expect_the_drawings(page)
    expect(page.get_by_role("link", name="Spark UI").first).to_be_visible()
    page.keyboard.press("ControlOrMeta+s")
    eventually(lambda: "Bar chart" in (folder / "live.ipynb").read_text(), "it is saved")

    # A notebook from someone else is not trusted, and JupyterLab strips much of its HTML.
    saved = nbformat.read(folder / "live.ipynb", 4)
    saved.cells.append(nbformat.v4.new_markdown_cell("Changed since it was signed"))
    nbformat.write(saved, folder / "reopened.ipynb")
    page.goto(address("/lab/workspaces/other/tree/reopened.ipynb"))
    page.get_by_text("Changed since it was signed").last.wait_for()
    expect_the_drawings(page)

    exported = tmp_path / "exported.html"
    exported.write_text(HTMLExporter().from_notebook_node(saved)[0], encoding="utf-8")
    page.goto(exported.as_uri())
    expect_the_drawings(page)
