import pytest
from streamlit.testing.v1 import AppTest

TABLE = b"id,<b>x</b>,size,$a$\n" + b"".join(
    b"%d,%s,%.1f,%s\n" % (i, b"ab"[i % 2 : i % 2 + 1], i * 0.3, b"uvw"[i % 3 : i % 3 + 1])
    for i in range(30)
)


def page():
    import streamlit as st

    from classlab.ui.data.upload import upload_panel

    st.session_state.result = upload_panel()


def control(controls, label):
    return next(control for control in controls if control.label == label)


@pytest.fixture
def upload():
    def upload(content):
        app = AppTest.from_function(page, default_timeout=30).run()
        return app.file_uploader[0].set_value(("pets.csv", content, "text/csv")).run()

    return upload


def test_it_asks_for_an_ambiguous_label_and_follows_each_change(upload):
    app = upload(TABLE)
    assert "which column" in app.info[0].value
    assert not app.button
    control(app.selectbox, "Label").select("$a$").run()
    assert "30 rows, 2 features, 3 classes" in app.markdown[0].value
    assert "Left out “id”" in app.markdown[0].value
    control(app.multiselect, "Leave out").set_value(["size"]).run()
    control(app.radio, "Fill missing numbers with").set_value("mean").run()
    control(app.checkbox, "Standardise").uncheck().run()
    assert app.session_state.result is None
    name, data, standardize, fill = app.button[0].click().run().session_state.result
    assert (name, standardize, fill) == ("pets", False, "mean")
    assert (data.feature_names, data.class_names) == (("id", "<b>x</b>"), ("u", "v", "w"))
    assert app.run().session_state.result is None


def test_the_preview_shows_awkward_text_as_text(upload):
    app = upload(b"<b>x</b>,label\n" + b"1.5,![](x)\n2.5,$a$\n" * 3)
    (rows,) = (html.proto.body for html in app.get("html"))
    assert "&lt;b&gt;x&lt;/b&gt;" in rows
    assert not any(text in app.markdown[0].value for text in ("![](x)", "$a$"))


def test_a_refusal_is_one_sentence_and_can_be_undone(upload):
    app = upload(TABLE)
    control(app.selectbox, "Label").select("size").run()
    assert "a measurement" in app.error[0].value
    assert not app.exception
    assert not app.button
    assert control(app.selectbox, "Label").select("$a$").run().button
    assert "empty" in upload(b"").error[0].value


def test_another_encoding_keeps_the_label(upload):
    app = upload(
        ("Tür;a;Größe\n" + "grün;1,5;groß\nweiß;2,5;groß\nweiß;3;klein\n" * 5).encode("cp850")
    )
    label = control(app.selectbox, "Label")
    label.select(next(name for name in label.options if name.startswith("T"))).run()
    control(app.selectbox, "Encoding").select("cp850").run()
    assert control(app.selectbox, "Label").value == "Tür"
    assert "“Größe”" in app.markdown[0].value


def test_the_preview_shows_values_as_read_and_follows_the_mark(upload):
    app = upload(b"pay;label\n" + b"454;a\n2.952;b\n" * 4)
    assert ">2952<" in app.get("html")[0].proto.body
    control(app.selectbox, "Decimal mark").select("Point: 1,234.5").run()
    assert ">2.952<" in app.get("html")[0].proto.body


def test_one_click_answers_each_question(upload):
    rows = [
        f"{i % 7}.5,{i % 5 if i % 2 else ''},{'ny'[i % 2] if i < 60 else 'NA'}" for i in range(70)
    ]
    app = upload("\n".join(["a,boat,label", *rows]).encode())
    assert len(app.warning) == 2
    control(app.button, "Leave out “boat”").click().run()
    control(app.checkbox, "It is a class, and not a missing label").check().run()
    assert not app.warning
    data = control(app.button, "Use this data").click().run().session_state.result.data
    assert (data.feature_names, data.class_names) == (("a",), ("n", "NA", "y"))


def test_a_column_can_be_switched_to_words_and_back(upload):
    rows = (b"Ada %c%c,%d.5,%c\n" % (65 + i, 97 + i, i % 7, b"ab"[i % 2]) for i in range(24))
    app = upload(b"name,size,label\n" + b"".join(rows))
    assert "Left out “name”" in app.markdown[0].value
    control(app.multiselect, "Count the words in").set_value(["name"]).run()
    assert "is split into words" in app.markdown[0].value
    control(app.multiselect, "Count the words in").set_value([]).run()
    data = app.button[0].click().run().session_state.result.data
    assert (data.holds, list(data.categories)) == ("table", ["name"])
    assert "upload_kept" not in app.session_state
