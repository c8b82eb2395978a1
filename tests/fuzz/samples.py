"""A small valid file of each kind, beside what the product does with it."""

import bz2
import gzip
from pathlib import Path

import h5py
import numpy as np
import pandas as pd
from PIL import ExifTags, Image, ImageDraw
from scipy.io import savemat
from scipy.sparse import csc_array
from sklearn.datasets import dump_svmlight_file

import mlcore
from classlab import export, tables
from classlab.pictures import open_picture
from mlcore.handwriting import from_picture
from tests.fuzz.writers import ods, written, xls, xlsx

IRIS = mlcore.load_iris().take(np.arange(0, 150, 15))
NAMES = np.array(IRIS.class_names)[IRIS.y]
ROWS = [
    [*IRIS.feature_names, "kind"],
    *([*x, str(y)] for x, y in zip(IRIS.X.tolist(), NAMES, strict=True)),
]


def learn(content):
    table = tables.read(content)
    data, _ = tables.build(table, tables.propose(table))
    model = mlcore.Pipeline(mlcore.Features(), mlcore.Softmax(epochs=1)).fit(data)
    found = tables.predict(model, content)
    assert len(found.labels) == table.rows + len(table.footer)
    assert np.isfinite(found.probabilities).all()
    assert found.to_csv()


def answer(content):
    model = tables.load_model(content)
    images = written(lambda file: np.save(file, np.eye(2, 400)))
    found = tables.predict(model, images if type(model) is mlcore.ConvNet else text(",").encode())
    assert np.isfinite(found.probabilities).all()


def look(content):
    assert np.isfinite(from_picture(open_picture(content))).all()


def text(separator):
    return "\n".join(separator.join(map(str, row)) for row in ROWS)


def arff():
    head = [f"@attribute '{name}' real" for name in IRIS.feature_names]
    head += [f"@attribute class {{{','.join(IRIS.class_names)}}}", "@attribute day date yyyy-MM"]
    rows = [f"{row},'2020-0{1 + i % 3}'" for i, row in enumerate(text(",").splitlines()[1:])]
    return "\n".join(["% Irises", "@relation iris", *head, "@data", *rows, "{0 5, 3 1}"]).encode()


def matlab_7_3(file):
    with h5py.File(file, "w") as opened:
        X = opened.create_dataset("X", data=IRIS.X.T, compression="gzip")
        X.attrs["MATLAB_class"] = np.bytes_("double")
        sparse = csc_array(np.eye(3))
        opened["S/data"], opened["S/ir"], opened["S/jc"] = (
            sparse.data,
            sparse.indices,
            sparse.indptr,
        )
        opened["S"].attrs["MATLAB_sparse"] = np.uint64(3)
        for name in IRIS.class_names:
            opened[f"#refs#/{name}"] = np.array([list(name.encode())], "u2").T
            opened[f"#refs#/{name}"].attrs["MATLAB_class"] = np.bytes_("char")
        cells = [[opened[f"#refs#/{name}"].ref for name in NAMES]]
        opened.create_dataset("y", data=cells, dtype=h5py.ref_dtype)


def hdf5(file):
    """With text of variable length, as h5py writes it and MATLAB does not."""
    with h5py.File(file, "w") as opened:
        opened["X"], opened["y"] = IRIS.X.T, IRIS.y
        opened["X"].attrs["MATLAB_class"] = "double"


def octave():
    lines = ["# name: X\n# type: matrix\n# rows: 10\n# columns: 4", *map(str, IRIS.X.flat)]
    lines += ["# name: n\n# type: int8 matrix\n# ndims: 2\n 2 1\n 5\n 6"]
    lines += ["# name: s\n# type: sparse matrix\n# nnz: 1\n# rows: 3\n# columns: 3\n1 2 5"]
    lines += ["# name: y\n# type: cell\n# rows: 10\n# columns: 1"]
    cell = "# name: <cell-element>\n# type: string\n# elements: 1\n# length: {}\n{}\n"
    return "\n".join(lines + [cell.format(len(name), name) for name in NAMES]).encode()


def picture(kind):
    if kind == "heif":  # We have no encoder.
        return (Path(__file__).parents[1] / "files/seven-turned.heic").read_bytes()
    image, exif = Image.new("RGB", (40, 48), "white"), Image.Exif()
    ImageDraw.Draw(image).line([8, 8, 30, 8, 16, 40], "navy", 3)
    exif[ExifTags.Base.Orientation] = 6
    return written(lambda file: image.save(file, kind, exif=exif.tobytes()))


def samples():
    merged, frame = [(1, 3, 4, 4)], pd.DataFrame(ROWS[1:], columns=ROWS[0])
    nested = frame.assign(more=[{"pair": x} for x in IRIS.X[:, :2].tolist()])
    numbers = {"X": IRIS.X, "y": IRIS.y}
    struct = {"set": {"X": csc_array(IRIS.X), "y": NAMES.astype(object), "note": "ten flowers"}}
    linear = mlcore.Pipeline(mlcore.Features(degree=2), mlcore.Softmax()).fit(IRIS)
    network = mlcore.Pipeline(mlcore.Features(), mlcore.NeuralNet((3,), "tanh", epochs=1)).fit(IRIS)
    filters = mlcore.ConvNet((3,), channels=(2, 2), epochs=1).fit(np.eye(4, 400), [0, 1, 0, 1])
    return {
        "csv": (text(",").encode(), learn),
        "spaces": (text("_").replace(" ", "").replace("_", " ").encode(), learn),
        "german": (f"Größe\n\n{text(';')}\nSumme;1".replace(".", ",").encode("cp1252"), learn),
        "quoted": (('"' + text('","').replace("\n", '"\r\n"') + '"').encode(), learn),
        "utf-16": (text("\t").encode("utf-16"), learn),
        "gzip": (gzip.compress(text(",").encode(), mtime=0), learn),
        "bz2": (bz2.compress(text(",").encode()), learn),
        "tabs": (text("\t").replace("\tsetosa", '\t"setosa').encode(), learn),
        "xlsx": (xlsx(ROWS, merged), learn),
        "xls": (xls(ROWS, merged), learn),
        "ods": (ods(ROWS, merged), learn),
        "arff": (arff(), learn),
        "orange": (
            text("\t").replace("\n", "\nc\tc\td\tc\td\nmeta\t\t\t\tclass\n", 1).encode(),
            learn,
        ),
        "libsvm": (written(lambda file: dump_svmlight_file(IRIS.X, IRIS.y, file)), learn),
        "parquet": (nested.astype({"kind": "category"}).to_parquet(compression=None), learn),
        "json": (nested.to_json(orient="records").encode(), learn),
        "json-lines": (frame.to_json(orient="records", lines=True).encode(), learn),
        **{
            f"json-{orient}": (frame.to_json(orient=orient).encode(), learn)
            for orient in ("columns", "split", "table")
        },
        "npy": (written(lambda file: np.save(file, np.column_stack([IRIS.X, IRIS.y]))), learn),
        "npz": (written(lambda file: np.savez(file, X=IRIS.X, y=NAMES)), learn),
        "mat-6": (written(lambda file: savemat(file, numbers)), learn),
        "mat-7": (written(lambda file: savemat(file, numbers, do_compression=True)), learn),
        "mat-struct": (written(lambda file: savemat(file, struct)), learn),
        "mat-7.3": (written(matlab_7_3), learn),
        "hdf5": (written(hdf5), learn),
        "octave": (octave(), learn),
        "data-set": (tables.pack(IRIS), learn),
        "pipeline": (written(lambda file: mlcore.save(linear, file)), answer),
        "convnet": (written(lambda file: mlcore.save(filters, file)), answer),
        "thetas": (export.to_mat(network), answer),
    } | {kind: (picture(kind), look) for kind in ("png", "jpeg", "webp", "bmp", "heif")}
