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
    name, data, standardize, fill, _ = app.button[0].click().run().session_state.result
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
