import re
from string import Formatter

import pytest

from classlab.classroom.languages import ENGLISH, languages, preferred
from mlcore.data.datasets import ASSETS


def gaps(sentences):
    return {
        key: {name for _, name, _, _ in Formatter().parse(sentence)} - {None, "an"}
        for key, sentence in sentences.items()
    }


@pytest.mark.parametrize("code", sorted(set(languages()) - {ENGLISH}))
def test_a_translation_has_every_sentence_with_the_same_gaps(code):
    english, other = languages()[ENGLISH], languages()[code]
    for ours, theirs in ((english.page, other.page), (english.refusals, other.refusals)):
        assert gaps(ours) == gaps(theirs)
        assert all(theirs[key] not in ("", ours[key]) for key in ours)


def test_each_refusal_in_the_code_has_a_sentence():
    sources = (ASSETS.parent / "classlab/classroom").glob("*.py")
    code = "".join(file.read_text(encoding="utf-8") for file in sources)
    assert set(re.findall(r'Refused\(\d+, "(\w+)"', code)) == set(languages()[ENGLISH].refusals)


def test_the_first_language_that_we_have_is_chosen():
    lists = {"pt-BR,pt;q=0.9,en;q=0.8": "pt", "sw, FR-ca;q=0.8": "fr", "en-GB,de": "en"}
    lists |= {"zh-Hans-CN": "zh", "fil,kok": "en", "*": "en", "": "en", "../x": "en"}
    assert {accepted: preferred(accepted) for accepted in lists} == lists


def test_the_page_and_the_refusals_are_in_the_browsers_language(teacher, client, send):
    client.headers["Accept-Language"] = "ar-EG,ar;q=0.9"
    page = client.get("/").text
    assert '<html lang="ar" dir="rtl">' in page and 'id="translated"' in page
    assert len(page.encode()) < 30_000
    teacher.decide(paused=True)
    assert send().json()["error"] == "أوقف المعلم الحصة مؤقتًا."
    assert send(path="/draw?language=en").json()["error"] == "The teacher has paused the class."
    assert 'id="translated"' not in client.get("/?language=en").text
