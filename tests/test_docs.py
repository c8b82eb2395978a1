"""The manual's Python examples run, and its links lead somewhere."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = {p.name: p for p in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]}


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


@pytest.mark.parametrize("name", PAGES)
def test_links(name):
    text = re.sub(r"`+[^`]*`+", "", PAGES[name].read_text(encoding="utf-8"))
    links = re.findall(r"\]\((?!https?:)([^)#]+)", text)
    assert [link for link in links if not (PAGES[name].parent / link).exists()] == []
