"""Real Octave loads our .mat exports, and the course's formulas then predict as we do."""

import os
import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pytest
from scipy.io import savemat

import mlcore
from classlab import export

PREDICT = r"""
g = @(z) 1 ./ (1 + exp(-z));
for file = glob("*.model.mat")'
  name = strtok(file{1}, ".");
  model = load(file{1});
  A = load([name ".rows.mat"]).X;
  m = rows(A);
  texts = {};
  if isfield(model, "fills")
    fills = repmat(model.fills, m, 1);
    A(isnan(A)) = fills(isnan(A));
    texts = model.feature_names;
  end
  if isfield(model, "all_theta")
    Z = [ones(m, 1) A] * model.all_theta';
  end
  layer = 1;
  while isfield(model, sprintf("Theta%d", layer))
    Z = [ones(m, 1) A] * model.(sprintf("Theta%d", layer++))';
    A = g(Z);
  end
  [~, p] = max(Z, [], 2);
  dlmwrite([name ".p"], p);
  out = fopen([name ".txt"], "w");
  fprintf(out, "%s\n", model.class_names{p}, texts{:});
  fclose(out);
end
"""
MODELS = {
    "one-vs-all": lambda: mlcore.OneVsAll(epochs=10),
    "softmax": lambda: mlcore.Softmax(epochs=10),
    "sigmoids": lambda: mlcore.NeuralNet((25,), "sigmoid", "sigmoid", optimizer="lbfgs", epochs=40),
    "tanh": lambda: mlcore.NeuralNet((12, 8), "tanh", optimizer="lbfgs", epochs=30),
}
DATA = ("digits", "table", "two-classes")


@pytest.fixture(scope="module")
def answered(tmp_path_factory, digits, iris):
    """The folder of Octave's answers, and each case's model and data. Octave starts only once."""
    if not shutil.which("octave-cli") and not os.environ.get("CI"):
        pytest.skip("needs GNU Octave: octave-cli is not on the path")
    X = iris.X * [1, 1000, 0.01, 1]
    X[::7, 2] = np.nan
    names = {
        "class_names": ("Größe", "花の名", "rose 🌹"),
        "feature_names": ("é", "длина", "µm", "w"),
    }
    table = replace(iris, X=X, **names)
    two = replace(table, y=(iris.y == 2).astype(int), class_names=("não", "sí"))
    sets = dict(zip(DATA, (digits.take(np.arange(0, 5000, 10)), table, two), strict=True))
    folder, cases = tmp_path_factory.mktemp("octave"), {}
    for source, data in sets.items():
        for kind, make in MODELS.items():
            model = mlcore.Pipeline(None if data.images else mlcore.Features(), make()).fit(data)
            (folder / f"{source}_{kind}.model.mat").write_bytes(export.to_mat(model))
            savemat(folder / f"{source}_{kind}.rows.mat", {"X": data.X.astype(float)})
            cases[f"{source}_{kind}"] = model, data
    subprocess.run(
        ["octave-cli", "--norc", "--no-history", "--eval", PREDICT], cwd=folder, check=True
    )
    return folder, cases


@pytest.mark.parametrize("kind", MODELS)
@pytest.mark.parametrize("source", DATA)
def test_octave_predicts_the_same(answered, source, kind):
    folder, cases = answered
    model, data = cases[name := f"{source}_{kind}"]
    ours = model.predict(data.X).tolist()
    assert len(set(ours)) == len(data.class_names)
    lines = (folder / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    assert lines == ours + ([] if data.images else list(data.feature_names))
    if data.images:  # The course's own labels, where 10 is the digit 0.
        assert [str(p % 10) for p in np.loadtxt(folder / f"{name}.p", int)] == ours
    assert list(map(str, mlcore.load(folder / f"{name}.model.mat").predict(data.X))) == ours
