import doctest
import importlib
import pkgutil
import re
import runpy
from pathlib import Path

import nbclient
import nbformat
import planted
import pytest

ROOT = Path(__file__).parents[3]


def test_the_docstrings():
    names = ["planted", *(f"planted.{module.name}" for module in pkgutil.iter_modules(planted.__path__))]
    results = [doctest.testmod(importlib.import_module(name), extraglobs={"planted": planted}) for name in names]
    assert sum(result.failed for result in results) == 0 < sum(result.attempted for result in results)


PAGES = [
    page for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))] if "```pycon" in page.read_text("utf-8")
]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_pages(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert result.failed == 0 < result.attempted


def test_the_notebook(tmp_path):
    notebook = nbformat.read(ROOT / "examples/iris.ipynb", as_version=4)
    nbclient.NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    shown = [output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])]
    assert any("image/svg+xml" in data for data in shown)
    assert shown[-1]["text/plain"].startswith("Verdict(optimal")


def test_the_reference_is_that_of_the_docstrings():
    page = runpy.run_path(str(ROOT / "xtask/scripts/python_reference.py"))["page"]()
    assert (ROOT / "docs/reference.md").read_text("utf-8") == page + "\n"


def test_every_link_leads_somewhere():
    def anchors(page):
        headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
        return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}

    broken = []
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]:
        for path, anchor in re.findall(r'(?:\]\(|src=")(?!http)([^)"#\s]*)#?([^)"\s]*)', page.read_text("utf-8")):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append((page.name, path, anchor))
    assert not broken
