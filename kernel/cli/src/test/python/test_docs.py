"""The manual's examples run, and its links lead somewhere."""

import re

import pytest
from harness import CHECKOUT, Kernel

PAGES = {page.name: page for page in (CHECKOUT / "README.md", *sorted(CHECKOUT.glob("docs/*.md")))}


@pytest.fixture(scope="module")
def kernel(installation, tmp_path_factory):
    """Its own, as one example declares `spark`."""
    with Kernel(tmp_path_factory.mktemp("work")) as started:
        yield started


def examples(name):
    return re.findall(r"```java\n(.*?)```", PAGES[name].read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.parametrize("name", [name for name in PAGES if examples(name)])
def test_a_pages_java_runs_from_top_to_bottom(kernel, name):
    for example in examples(name):
        outcome = kernel.run(example)
        assert outcome.reply["status"] == "ok", example + outcome.traceback


@pytest.mark.parametrize("name", PAGES)
def test_links_lead_to_files_and_headings(name):
    page = PAGES[name]
    text = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    for path, anchor in re.findall(r"]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-").lower() for h in headings]
