"""Folders, zips, doodles and tables, as they come from the browser."""

import json
from io import BytesIO
from zipfile import ZipFile

import pytest

from classlab.make import messages as m

TABLE = """id,kind,body
1,spam,"win a free prize now, just click"
2,ham,are we meeting for lunch today
3,spam,claim your free cash prize today
4,Ham,see you at the station at six
5,,this row has no class at all
6,ham,the lesson has moved to room four
7,spam,you have won a free holiday
"""


def zipped(files):
    with ZipFile(file := BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return {"pets.zip": file.getvalue()}


@pytest.mark.parametrize("label", [None, 1])
@pytest.mark.parametrize("wrapped", [dict, zipped])
def test_a_folder_or_zip_gives_classes_and_names_what_it_skips(open_tab, photos, wrapped, label):
    files = {f"pets/{'cat' if n < 2 else 'dog'}/{n}.bmp": photos[n] for n in range(5)}
    strays = {"pets/dog/cut.bmp": photos[0][:999], "pets/dog/notes.txt": b"hello there"}
    strays["pets/cover.bmp"] = photos[7]
    tab = open_tab().upload(wrapped(files | strays | {"pets/.DS_Store": b"clutter"}), label)
    assert tab.counts == {"cat": 2, "dog": 3}
    assert sorted(name for name, _ in tab.desk.intake.skipped) == sorted(strays)
    assert all(name in tab.slots["intake"] for name in strays)

    tab.upload(wrapped(files))
    assert "Left out 5 that the project already had" in tab.slots["intake"]
    tab.do(m.Undo())
    assert tab.counts == {"Class 1": 0, "Class 2": 0}


def test_pictures_go_to_the_class_that_they_are_dropped_on(open_tab, photos):
    tab = open_tab().upload({"a.bmp": photos[0], "holiday/b.bmp": photos[1]}, label=1)
    assert tab.counts == {"Class 1": 0, "Class 2": 2}
    assert "drop it on a class" in tab.upload({"c.bmp": photos[2]}).slots["intake"]


def test_too_much_is_refused_before_anything_is_sent(open_tab):
    tab = open_tab()
    assert "up to 5,000" in tab.do(m.Offer([(f"a/{n}.jpg", 9) for n in range(5001)])).notice
    assert "up to 50 classes" in tab.do(m.Offer([(f"{n}/a.jpg", 9) for n in range(51)])).notice
    assert tab.do(m.Offer([("all.zip", 2**30), ("a/film.mp4", 10**6)])).wanted == []
    assert "500 MB. Unpack it" in tab.slots["intake"]


def test_stop_keeps_what_has_come_and_a_renamed_class_gets_the_rest(open_tab, photos):
    tab = open_tab()
    tab.do(m.Offer([(f"cat/{n}.bmp", 9) for n in range(4)]), m.Deliver(0, photos[0], True))
    assert 'value="0.25"' in tab.slots["intake"]
    tab.do(m.RenameClass(0, "kitten"), m.Deliver(1, photos[1], True))
    assert not tab.do(m.Stop(), m.Deliver(2, photos[2], True)).taking
    assert tab.counts == {"kitten": 2, "Class 2": 0}


def test_doodles_come_from_lines_of_json(open_tab):
    lines = [json.dumps({"label": n % 2, "strokes": [[[0, 0], [n, 9], [9, 0]]]}) for n in range(4)]
    tab = open_tab("doodles").upload({"d.jsonl": "\n".join([*lines, "oops"]).encode()})
    assert tab.counts == {"0": 2, "1": 2}
    assert "line 5" in tab.slots["intake"]


def test_a_table_gives_texts_and_classes(open_tab):
    tab = open_tab("text").upload({"mail.csv": TABLE.encode("utf-16")})
    assert tab.counts == {"spam": 3, "ham": 3}
    assert "1 row with no text or no class" in tab.slots["intake"]


def test_a_table_on_a_class_is_asked_about_and_a_list_is_not(open_tab):
    tab = open_tab("text").upload({"mail.csv": TABLE.encode()}, label=0)
    assert "Which columns" in tab.slots["intake"]
    assert tab.do(m.Columns("body", "body")).refused
    tab.do(m.Columns("body", ""))
    tab.upload({"list.txt": b"Hello, how are you\nFine thanks\n\nWell, well, well\n"}, label=1)
    assert tab.counts == {"Class 1": 7, "Class 2": 3}


def test_a_zip_without_folders_is_a_class_of_its_name(open_tab, photos):
    zips = {
        f"{k}-samples.zip": zipped({"0.jpg": photos[n]})["pets.zip"] for n, k in enumerate("ab")
    }
    assert open_tab().upload(zips).counts == {"a": 1, "b": 1}


def test_pictures_in_a_renamed_class_are_not_added_again(open_tab, photos):
    files = {f"{'ab'[i // 4]}/{i}.jpg": photo for i, photo in enumerate(photos)}
    tab = open_tab("pictures").upload(files)
    tab.do(m.RenameClass(0, "circles"))
    assert tab.upload(files).counts == {"circles": 4, "b": 4}
    assert "It has 4 of those in another class" in tab.slots["intake"]


def test_a_tables_label_joins_the_class_that_differs_only_in_case(open_tab):
    tab = open_tab("text")
    tab.do(m.RenameClass(0, "Spam"))
    assert "spam" not in tab.upload({"more.csv": TABLE.encode()}).counts
    assert tab.counts["Spam"]


@pytest.mark.parametrize("by_way_of", ["another page", "another project"])
def test_an_upload_that_was_left_says_so_on_return(open_tab, photos, by_way_of):
    tab = open_tab("pictures")
    tab.do(m.Offer([(f"a/{i}.jpg", len(photo)) for i, photo in enumerate(photos)], None))
    address = tab.do(m.Deliver(0, photos[0], True)).project
    if by_way_of == "another project":
        tab.do(m.Open("text"))
    else:
        tab.reply = m.Reply()
    tab.do(m.Open(address))
    assert "Added 1 example. Adding the files was interrupted" in tab.slots["intake"]


def test_undoing_an_upload_leaves_the_name_of_a_class_that_another_tab_uses(open_tab):
    first = open_tab("text").upload({"mail.csv": TABLE.encode()})
    open_tab(first.reply.project).do(m.Add(first.project.labels["spam"], [b"free cash"]))
    first.do(m.Undo())
    assert first.counts["spam"] == 1
