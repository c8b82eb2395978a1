from io import BytesIO

import numpy as np
import pytest
from scipy.io import loadmat
from scipy.special import expit

import mlcore
from classlab.export import to_mat, to_onnx
from mlcore import ConvNet, Features, NeuralNet, OneVsAll, Pipeline, Softmax


def as_the_course_predicts(content, X):
    variables, A = loadmat(BytesIO(content)), X
    for name in sorted(name for name in variables if "heta" in name):
        Z = np.column_stack([np.ones(len(A)), A]) @ variables[name].T
        A = expit(Z)
    return Z.argmax(axis=1) + 1


@pytest.mark.parametrize(
    "model", [OneVsAll(), Softmax(), NeuralNet((6,), "sigmoid"), NeuralNet((6, 5), "tanh")], ids=str
)
def test_thetas_take_the_files_own_numbers(iris, model):
    pipeline = Pipeline(Features(), model).fit(iris)
    content = to_mat(pipeline)
    assert np.array_equal(
        as_the_course_predicts(content, iris.X) - 1, model.predict(pipeline.prepare(iris.X))
    )
    again, X = mlcore.load(BytesIO(content)), np.where(np.eye(150, 4), np.nan, iris.X)
    np.testing.assert_allclose(again.predict_proba(X), pipeline.predict_proba(X), atol=1e-9)
    assert again.class_names == iris.class_names


def test_the_digit_0_is_the_last_row(digits):
    model = mlcore.pretrained("network")
    content, expected = to_mat(model), model.predict(digits.X[::10])
    assert np.array_equal(as_the_course_predicts(content, digits.X[::10]) % 10, expected)
    assert np.array_equal(mlcore.load(BytesIO(content)).predict(digits.X[::10]), expected)


def test_what_thetas_cannot_hold_gets_one_sentence(iris, mixed):
    for model, sentence in [
        (Pipeline(Features(), Softmax()).fit(mixed), "text columns"),
        (Pipeline(Features(degree=2), Softmax()).fit(iris), "polynomial terms"),
        (NeuralNet(epochs=1).fit(iris.X, iris.y), "ReLU"),
        (mlcore.pretrained("reader"), "ConvNet"),
        (Softmax(), "not trained"),
    ]:
        with pytest.raises(ValueError, match=sentence):
            to_mat(model)


def check_onnx(model, X):
    onnx, runtime = pytest.importorskip("onnx"), pytest.importorskip("onnxruntime")
    content = to_onnx(model)
    onnx.checker.check_model(content, full_check=True)
    labels, P = runtime.InferenceSession(content).run(None, {"X": X.astype(np.float32)})
    np.testing.assert_allclose(P, model.predict_proba(X), atol=1e-4)
    assert labels.tolist() == [str(label) for label in model.predict(X)]


@pytest.mark.parametrize("features", [Features(), Features(False), Features(degree=3)], ids=str)
@pytest.mark.parametrize("model", [OneVsAll(), Softmax(), NeuralNet((6, 5), "tanh", epochs=20)])
def test_onnx_prepares_rows_itself(mixed, features, model):
    check_onnx(Pipeline(features, model).fit(mixed), mixed.X)


@pytest.mark.parametrize("name", mlcore.io.model_files.PRETRAINED)
def test_onnx_reads_digits(digits, name):
    check_onnx(mlcore.pretrained(name), digits.X[::50])


def test_onnx_of_a_convnet_in_a_pipeline(digits):
    model = ConvNet((7,), "sigmoid", channels=(3, 5), epochs=5)
    check_onnx(Pipeline(None, model).fit(digits.take(np.arange(0, 5000, 20))), digits.X[::99])


WITHOUT_A_GRADIENT = [
    mlcore.KNeighbors(),
    mlcore.KNeighbors(3, class_weight="balanced"),
    mlcore.NaiveBayes(),
    mlcore.DecisionTree(),
    mlcore.RandomForest(9, max_depth=6),
    mlcore.SVM(),
    mlcore.SVM("linear"),
]


@pytest.mark.parametrize("model", WITHOUT_A_GRADIENT, ids=lambda model: type(model).__name__)
def test_onnx_of_models_without_a_gradient(mixed, digits, model):
    check_onnx(Pipeline(Features(), model).fit(mixed.take(np.arange(0, 130, 2))), mixed.X[1::2])
    check_onnx(model.fit(digits.X[::17], digits.y[::17]), digits.X[3::101])


def test_onnx_of_an_earlier_level_of_a_tree(iris):
    tree = mlcore.DecisionTree().fit(iris.X, iris.y)
    for depth in (0, 2):
        check_onnx(tree.rewind(np.array([depth]), iris.X, iris.y), iris.X)


def test_exports_tame_wild_cells_too(iris):
    X = iris.X.copy()
    X[[3, 77], 2], X[140, 0], X[5, 2] = 999999, -9999, np.nan
    data = mlcore.Dataset(X, iris.y, iris.class_names, iris.feature_names)
    model = Pipeline(Features(), Softmax()).fit(data)
    check_onnx(model, X)
    file = BytesIO()
    mlcore.save(mlcore.load(to_mat(model)), file)
    np.testing.assert_allclose(
        mlcore.load(file.getvalue()).predict_proba(X), model.predict_proba(X)
    )


def test_a_model_of_ones_own_can_export_itself(iris):
    class NearestMean(mlcore.Model):
        def learn(self, examples, schedule):
            self.means_ = np.array([examples.X[examples.y == k].mean(axis=0) for k in range(3)])
            yield 1

        def scores(self, X):
            return X @ self.means_.T - (self.means_**2).sum(axis=1) / 2

        def export(self, add, X):
            Z = add("Gemm", X, self.means_.T, -(self.means_**2).sum(axis=1) / 2)
            return Z, add("Softmax", Z, axis=1)

    check_onnx(Pipeline(Features(), NearestMean()).fit(iris), iris.X)


def test_onnx_refuses_weights_that_would_become_infinite(iris):
    model = mlcore.Softmax().fit(iris.X, iris.y)
    model.theta_ = model.theta_.astype(float) * 1e100
    with pytest.raises(mlcore.Refusal, match="too large for ONNX"):
        to_onnx(model)
