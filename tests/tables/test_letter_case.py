"""Spellings are merged where people typed them differently, and kept where they mean something."""

import json

import numpy as np
import pytest

import mlcore
from classlab import tables
from classlab.cli import main

DIFFERENT = [
    "BB Bb bb",
    "RrYy RRYY rryy Rryy",
    "T/T T/t t/t unknown",
    "A a B b C",
    "K k Q q P p",
    "Bxc4 bxc4 Nf3",
    "mW MW Watt watt",
    "mPa MPa Pa",
    "AB Ab aB ab",
    "EE ee FF",
    "Mg mg kg",
    "Co CO Fe",
]
SAME = ["Yes yes YES No no", "Yes No no NO", "Y y N n", "M m F f", "NY ny CA Ca", "mL ml ML l"]
SAME += ["iPhone iphone Pixel", "Да да Нет", "Group1 group1 Group2", "II ii IV iv"]


def table(header, values):
    return "\n".join([header, *(f"{v},{i % 7}.5,{'uv'[i % 2]}" for i, v in enumerate(values))])


@pytest.mark.parametrize("texts", DIFFERENT + SAME)
def test_labels_and_features_keep_just_the_differences_that_mean_something(dataset, texts):
    values = texts.split()
    expected = len(values if texts in DIFFERENT else set(texts.lower().split()))
    assert len(dataset(table("label,x,z", values * 11))[0].class_names) == expected
    assert len(dataset(table("z,x,label", values * 11))[0].categories["z"]) == expected


def test_a_rare_genotype_is_kept_but_a_slip_in_a_grade_is_not(dataset):
    genotypes, grades = ["CC"] * 95 + ["Cc"] * 4 + ["cc"], ["A", "B", "C"] * 30 + ["a"]
    assert dataset(table("label,x,z", genotypes))[0].class_names == ("CC", "Cc", "cc")
    assert dataset(table("label,x,z", grades))[0].class_names == ("A", "B", "C")


def test_each_column_is_judged_by_itself(dataset):
    rows = zip(["Dd", "DD", "dd"] * 20, ["Yes", "yes", "No", "NO"] * 15, strict=True)
    data = dataset("gene,label\n" + "\n".join(map(",".join, rows)))[0]
    assert (len(data.categories["gene"]), len(data.class_names)) == (3, 2)


def test_the_command_warns_of_a_doubt_and_can_be_overruled(tmp_path, capsys):
    (file := tmp_path / "t.csv").write_text(table("label,x,z", ["A", "a", "B", "b", "C"] * 10))

    def report(*options):
        assert main(["train", str(file), "--json", *options]) == 0
        found = json.loads(capsys.readouterr().out)
        return len(found["class_counts"]), "letter_case" in [w["kind"] for w in found["warnings"]]

    assert (report(), report("--letter-case", "ignore")) == ((5, True), (3, False))


def test_a_new_value_is_not_taken_for_one_in_another_case(dataset):
    data = dataset(table("piece,x,label", ["K", "k", "Q"] * 20))[0]
    model = mlcore.Pipeline(mlcore.Features(), mlcore.Softmax()).fit(data)
    assert list(tables.predict(model, b"piece,x\nk,1.5\nq,1.5\nQ,1.5\n").warnings) == [1]


def test_milliwatts_are_not_megawatts():
    column = tables.read(table("power,x,label", ["5 mW", "3 MW", "7 mW"]).encode())["power"]
    assert column.mixed_units == ["mW", "MW"] and np.isnan(column.numbers).all()
