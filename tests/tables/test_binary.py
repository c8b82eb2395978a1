from io import BytesIO

import h5py
import numpy as np
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.io import savemat
from scipy.sparse import csc_array

import mlcore
from classlab import tables
from mlcore.data.datasets import DIGIT_NAMES, mnist_images
from mlcore.data.images import as_images, shrink
from mlcore.io.course import course_labels, to_thetas


def npz(**arrays):
    file = BytesIO()
    np.savez(file, **arrays)
    return file.getvalue()


@pytest.fixture(scope="module")
def mnist():
    images, labels = mnist_images("test")
    return images[:60].copy(), labels[:60]


@given(st.integers(0, 999))
def test_matrices_read_back_the_same(dataset, matrices, seed):
    rng = np.random.default_rng(seed)
    X, y = rng.normal(size=(12, rng.integers(1, 5))), np.arange(12)[:, None] % 3
    X[3, 0] = np.nan
    data, notes, _ = dataset(matrices(Xval=X[:5], yval=y[:5], X=X, y=y))
    np.testing.assert_array_equal(data.X, X)
    assert np.array_equal(data.y, y.ravel())
    assert "Xval" in notes


@given(st.lists(st.floats(-1e6, 1e6).map(lambda x: round(x, 3)), min_size=6, max_size=12))
def test_a_sheet_reads_back_the_same(xlsx, values):
    rows = [[value, "1,5", i % 2 == 0] for i, value in enumerate(values)]
    table = tables.read(xlsx(notes=[["Read me"]], data=[["Title"], [], ["a", "b", "c"], *rows]))
    assert table["a"].numbers.tolist() == values
    assert set(table["b"].numbers) == {1.5}
    assert table["c"].categories()[1] == ("FALSE", "TRUE")
    assert (table.part, table.parts) == ("data", ("notes", "data"))


def test_another_sheet_can_be_chosen(xlsx, flowers):
    assert tables.read(xlsx(all=flowers, few=flowers[:9]), part="few").rows == 8


@pytest.mark.parametrize(
    ("cell", "sentence"), [("XFD1048576", "limit"), ("AZ900000", "stray cell")]
)
def test_a_far_cell_is_refused_before_memory_is_set_aside(cell, sentence):
    book, file = openpyxl.Workbook(), BytesIO()
    book.active["A1"] = book.active[cell] = 1
    book.save(file)
    with pytest.raises(ValueError, match=sentence):
        tables.read(file.getvalue())


def test_a_matrix_that_is_not_there_takes_no_memory():
    npy, mat = BytesIO(), BytesIO()
    header = {"descr": "<f8", "fortran_order": False, "shape": (500_000, 100)}
    np.lib.format.write_array_header_1_0(npy, header)
    with h5py.File(mat, "w") as opened:
        opened.create_dataset("X", header["shape"], float, chunks=True)
    for file in (npy, mat):
        with pytest.raises(ValueError, match="damaged") as refusal:
            tables.read(file.getvalue())
        assert "disagree" in str(refusal.value.__cause__)


def test_hdf5s_heap_of_texts_is_never_read():
    file = BytesIO()
    with h5py.File(file, "w") as opened:
        opened["X"] = np.eye(3, 4)
        opened["X"].attrs["MATLAB_class"] = "double"
    assert tables.read(file.getvalue().replace(b"GCOL", b"none")).rows == 4
    with h5py.File(file, "a") as opened:
        opened["y"] = [*"abab"]
    with pytest.raises(ValueError, match="MATLAB does not write"):
        tables.read(file.getvalue())


def test_no_unknown_tag_reaches_scipy(iris):
    file = BytesIO()
    savemat(file, {"set": {"X": csc_array(iris.X[::25]), "y": np.array([*"aabbcc"], object)}})
    content, refused = file.getvalue(), 0
    for place in range(128, len(content), 8):
        try:
            tables.read(content[:place] + b"\x63" + content[place + 1 :])
        except ValueError:
            refused += 1
    assert refused > 30


@pytest.mark.parametrize(("end", "encoding"), [("\r", "utf-8"), ("\r\n", "utf-8-sig")])
def test_an_octave_workspace_with_any_line_ends(dataset, end, encoding):
    text = "# name: X\n# type: sparse matrix\n# nnz: 2\n# rows: 4\n# columns: 2\n1 1 2.5\n4 2 7\n"
    text += "# name: I\n# type: diagonal matrix\n# rows: 2\n# columns: 2\n1\n1\n"
    text += "# name: y\n# type: cell\n# rows: 4\n# columns: 1\n"
    text += "".join(f"# name: <cell-element>\n# type: scalar\n{k}\n\n" for k in (3, 5, 5, 3))
    data, notes, _ = dataset(text.replace("\n", end).encode(encoding))
    assert data.X.tolist() == [[2.5, 0], [0, 0], [0, 0], [0, 7]]
    assert (data.class_names, data.y.tolist()) == (("3", "5"), [0, 1, 1, 0])
    assert "not “I”" in notes


def test_scores_that_overflow_are_refused(iris):
    model = mlcore.Softmax().fit(iris.X, iris.y)
    with pytest.raises(ValueError, match="overflow"):
        tables.predict(model.at(np.full(15, 1e308)), npz(X=iris.X))


def test_the_courses_file_gives_exactly_the_built_in_digits(dataset, matrices, digits):
    part = digits.take(np.arange(0, 5000, 25))
    data, notes, _ = dataset(matrices(X=part.X, y=course_labels(part.y)[:, None]))
    assert np.array_equal(data.X, part.X)
    assert np.array_equal(data.y, part.y)
    assert (data.images, data.class_names) == (True, DIGIT_NAMES)
    assert "10 is the digit 0" in notes


@pytest.mark.parametrize(
    "store",
    [
        lambda images: images,
        lambda images: images.transpose(1, 2, 0),
        lambda images: images.reshape(-1, 784) / 255,
        lambda images: images.mT.reshape(-1, 784),
        lambda images: images.reshape(-1, 784).T,
        lambda images: 255 - images,
        lambda images: images / 127.5 - 1,
        lambda images: as_images(shrink(images / 255)).reshape(-1, 400),
    ],
)
def test_pixels_come_out_upright(dataset, mnist, store):
    images, labels = mnist
    data, _, _ = dataset(npz(images=store(images), labels=labels))
    np.testing.assert_allclose(data.X, shrink(images / 255), atol=1e-9)
    assert np.array_equal(data.y, labels)


@pytest.mark.parametrize("place", [0, 784])
def test_a_label_beside_nameless_pixels(dataset, mnist, place):
    images, labels = mnist
    file = BytesIO()
    np.savetxt(file, np.insert(images.reshape(-1, 784), place, labels, axis=1), "%d")
    assert np.array_equal(dataset(file.getvalue())[0].y, labels)
    found = tables.predict(mlcore.pretrained("network"), file.getvalue())
    assert np.mean(np.array(found.labels, int) == labels) > 0.85


def test_400_measurements_are_no_image(dataset):
    X = np.random.default_rng(0).normal(size=(30, 400))
    for values in (X, X.cumsum(axis=1)):
        assert not dataset(npz(X=values, y=np.arange(30) % 2))[0].images


def test_cells_structs_sparse_matrices_and_one_hot_labels(dataset, iris):
    species = np.array(iris.class_names, object)[iris.y]
    for variables in (
        {"meas": iris.X, "species": species},
        {"flowers": {"X": iris.X, "y": species.astype(str)}},
        {"X": csc_array(iris.X), "y": iris.y},
        {"inputs": iris.X.T, "targets": np.eye(3)[iris.y].T},
    ):
        file = BytesIO()
        savemat(file, variables)
        data, _, _ = dataset(file.getvalue())
        assert np.array_equal(data.X, iris.X)
        assert np.array_equal(data.y, iris.y)


def test_text_labels_from_octave_and_matlab_7_3(dataset):
    names, file = ["cat", "dog", "cat", "dog"], BytesIO()
    with h5py.File(file, "w") as opened:
        opened["X"] = np.array([[1.5, 2, 3, 4], [5, 6, 7, 8.5]])
        cells = [opened.create_dataset(f"#refs#/{i}", (3, 1), "u2") for i in range(4)]
        for cell, name in zip(cells, names, strict=True):
            cell[:, 0], cell.attrs["MATLAB_class"] = list(name.encode()), np.bytes_("char")
        opened.create_dataset("y", data=[[cell.ref for cell in cells]], dtype=h5py.ref_dtype)
    octave = "# name: X\n# type: int32 matrix\n# ndims: 2\n 4 2\n 1\n 5\n 2\n 2\n 7\n 7\n 9\n 3\n"
    octave += "# name: y\n# type: cell\n# rows: 4\n# columns: 1\n"
    for name in names:
        octave += (
            f"# name: <cell-element>\n# type: sq_string\n# elements: 1\n# length: 3\n{name}\n\n"
        )
    for content in (file.getvalue(), octave):
        data, _, _ = dataset(content)
        assert (data.class_names, data.y.tolist()) == (("cat", "dog"), [0, 1, 0, 1])
    assert data.X.tolist() == [[1, 7], [5, 7], [2, 9], [2, 3]]


def test_thetas_open_in_every_mat_format(matrices, digits):
    model = mlcore.pretrained("network")
    content = matrices(**dict(zip(["Theta1", "Theta2"], to_thetas(model), strict=True)))
    with pytest.raises(ValueError, match="a model, not data"):
        tables.read(content)
    if not content.startswith(b"PK"):
        X = digits.X[::50]
        assert np.array_equal(tables.load_model(content).predict(X), model.predict(X))


def test_a_downloaded_data_set_uploads_again(dataset, digits):
    X = np.array([[1, 0], [2, np.nan], [np.nan, 1], [4, 1]])
    mixed = mlcore.Dataset(X, np.array([0, 1, 0, 1]), ("b", "B"), ("id", "t"), {"t": ("2", "1")})
    for data in (mixed, digits.take(np.arange(0, 1000, 50))):
        again, _, _ = dataset(tables.pack(data))
        np.testing.assert_array_equal(again.X, data.X)
        assert vars(again) | {"X": 0, "y": 0} == vars(data) | {"X": 0, "y": 0}
        assert np.array_equal(again.y, data.y)


def test_pickles_are_refused():
    with pytest.raises(ValueError, match="pickled"):
        tables.read(npz(X=np.eye(2), y=np.array(["a", None])))
