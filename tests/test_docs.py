"""The manual's Python examples run, and its links lead somewhere."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
DOCS = sorted((ROOT / "docs").rglob("*.md"))
PAGES = {p.name: p for p in [ROOT / "README.md", ROOT / "CHANGELOG.md", *DOCS]}


def examples(name):
    return re.findall(r"```python\n(.*?)```", PAGES[name].read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.parametrize("name", [name for name in PAGES if examples(name)])
def test_examples_print_what_they_say(name, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "__main__"}
    for example in examples(name):
        exec(compile(example, name, "exec"), names)
        printed = capsys.readouterr().out
        for promised in re.findall(r"# prints (.*)", example):
            assert promised in printed


def links(page):
    """The file and the heading, if any, that each link within the project leads to."""
    text = re.sub(r"`+[^`]*`+", "", page.read_text(encoding="utf-8"))
    found = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text)
    return [((page.parent / path).resolve() if path else page, anchor) for path, anchor in found]


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("name", PAGES)
def test_links(name):
    for target, anchor in links(PAGES[name]):
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_the_contents_list_every_page():
    listed = {target for target, _ in links(PAGES["README.md"])}
    assert [page.name for page in DOCS if page.resolve() not in listed] == []
