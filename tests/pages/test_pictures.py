import zipfile
from dataclasses import replace
from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from classlab.hosting import lab
from classlab.pictures import examples, network
from classlab.runtime import pool


def test_a_zip_of_pictures_goes_from_data_to_train_without_the_network(
    visit, tmp_path, monkeypatch
):
    monkeypatch.setenv("CLASSLAB_NETWORK", str(tmp_path))
    with zipfile.ZipFile(file := BytesIO(), "w") as archive:
        for i, pixels in enumerate(np.random.default_rng(0).integers(256, size=(6, 8, 8))):
            with archive.open(f"pets/{'cat' if i % 2 else 'dog'}/{i}.png", "w") as member:
                Image.fromarray(pixels.astype(np.uint8)).save(member, "png")
        archive.writestr("pets/cat/notes.txt", "hello")
    page = visit("data")
    next(toggle for toggle in page.toggle if toggle.label == "Add your own").set_value(True).run()
    page.file_uploader[0].set_value(("pets.zip", file.getvalue(), "application/zip")).run()
    page.session_state.upload_kept["task"][1].job.wait()
    text = " ".join(element.value for element in page.run().markdown)
    assert "6 pictures, in 2 classes" in text and "notes" in text
    next(button for button in page.button if button.label == "Use this data").click().run()
    assert not page.exception and not page.error

    train = visit("train", data=page.session_state.settings.data)
    assert not train.error and not train.session_state.settings.learnt_features
    assert any("Download the picture network" in button.label for button in train.button)


@pytest.mark.parametrize("many", [False, True])
def test_learnt_features_are_added_to_a_copy_in_a_worker_if_many_are_served(
    visit, monkeypatch, many
):
    def completed(data, network, progress):
        progress(0.5)
        return replace(data, X=np.nan_to_num(data.X, nan=network))

    completed.__module__, completed.__qualname__ = examples.__name__, "completed"
    monkeypatch.setattr(examples, "completed", completed)
    monkeypatch.setattr(network, "find", lambda: 1.0)
    pool.shared().serves_many = lambda: many
    doodles = [examples.from_strokes([[[0, 0], [9, i], [i, 9]]], None) for i in range(6)]
    data = examples.dataset(doodles, [0, 1] * 3, ["a", "b"], "doodles")
    workspace = lab.current().teachers
    page = visit("train", data=workspace.add_dataset("Marks", data))
    next(button for button in page.button if button.label == "Add learnt features").click().run()
    assert not page.exception and not page.error
    assert (workspace.dataset(page.session_state.settings.data).X[:, -1] == 1).all()
    assert len(workspace.items("data")) == 2
