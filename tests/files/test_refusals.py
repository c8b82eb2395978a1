"""What the command and the exports refuse, and how they say so."""

from pathlib import Path

import numpy as np
import pytest
from scipy.io import savemat

import mlcore
from classlab import export
from classlab.cli import main


@pytest.fixture
def refusal(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    rows = "".join(f"{i}.5,{i * i}.25,{'xy'[i % 2]}\n" for i in range(30))
    Path("table.csv").write_text(f"a\x1b[31m,b,c\n{rows}")

    def refusal(command):
        assert main(command.split()) == 1
        return capsys.readouterr().err

    return refusal


def test_an_error_does_not_pass_a_files_escape_codes_to_the_terminal(refusal):
    assert "“a\\x1b[31m”" in refusal("train table.csv --label other")


@pytest.mark.parametrize("command", ["train", "predict"])
def test_a_missing_file_is_named_without_an_error_number(refusal, command):
    assert refusal(f"{command} absent.csv") == "absent.csv: No such file or directory\n"


def test_a_matlab_workspace_with_both_data_and_a_model_is_not_replaced(refusal):
    savemat("all.mat", {"X": np.eye(2), "y": [[1], [2]], "all_theta": np.ones((2, 3))})
    before = Path("all.mat").read_bytes()
    assert "it is kept" in refusal("train table.csv --out all.mat")
    assert Path("all.mat").read_bytes() == before


@pytest.mark.parametrize("name", ["m.npz", "m.mat", "m.onnx"])
def test_a_model_replaces_a_model(refusal, name):
    assert [main(["train", "table.csv", "--out", name]) for _ in range(2)] == [0, 0]


@pytest.mark.parametrize("convert", [export.to_mat, export.to_onnx])
def test_a_subclass_is_not_exported_as_its_parent(convert, iris):
    class Squared(mlcore.NeuralNet):
        def forward(self, Thetas, X):
            return super().forward(Thetas, X**2)

    with pytest.raises(ValueError, match="not Squared"):
        convert(Squared((3,), "sigmoid", epochs=1).fit(iris.X, iris.y))


def test_a_model_named_without_its_option_is_pointed_out(refusal):
    mlcore.save(mlcore.Softmax().fit([[0], [1]], [0, 1]), "mine.npz")
    assert "put --model before it" in refusal("predict mine.npz table.csv")
