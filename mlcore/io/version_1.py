"""Model files of version 1, which held one theta and a fixed preparation, in today's form."""

from typing import Any

from mlcore.arrays import Array


def upgrade(
    header: dict[str, Any], old: dict[str, Array]
) -> tuple[dict[str, Any], dict[str, Array]]:
    """The header and arrays that version 2 would have for the same model."""
    arrays = {"model.theta": old["theta"]}
    if "features" not in header:
        return header, arrays
    features = header["features"]
    names, categories = features["names"], features["categories"]
    numbers = [j for j, name in enumerate(names) if name not in categories]
    texts = [j for j, name in enumerate(names) if name in categories]
    steps: list[dict[str, Any]] = [{"kind": "fill", "rule": features["fill"]}]
    if numbers:  # Otherwise the text columns' branch is the first.
        arrays["features.0.0.values"] = old["fills"]

    def standardize(scaler: str) -> None:
        if features["standardize"] and numbers:
            for part in ("mean", "scale"):
                arrays[f"features.0.{len(steps)}.{part}"] = old[f"{scaler}_{part}"]
            steps.append({"kind": "standardize"})

    standardize("scaler")
    if features["degree"] > 1:
        steps.append({"kind": "polynomial", "degree": features["degree"], "n": len(numbers)})
        standardize("term_scaler")
    one_hot = {
        "kind": "one-hot",
        "categories": [categories[names[j]] for j in texts],
        "flags": [(texts.index(j), code) for j, code in features["flags"]],
    }
    branches = [{"columns": numbers, "steps": steps}, {"columns": texts, "steps": [one_hot]}]
    features = {
        "keywords": {key: features[key] for key in ("standardize", "degree", "fill")},
        "names": names,
        "categories": categories,
        "branches": [branch for branch in branches if branch["columns"]],
    }
    features["keywords"]["tame"] = False
    return header | {"features": features}, arrays
