"""The options of `classlab train` that are a run's settings, as on the Train page."""

from argparse import ArgumentParser, Namespace

import mlcore
from classlab.catalog import MODELS, TEXT_MODEL
from classlab.experiment.rows import training_rows
from classlab.experiment.settings import COMMON, Settings
from mlcore.refusal import Refusal

USUAL_MODEL = "softmax"
ROW_SETTINGS = (
    "standardize",
    "tame",
    "fill",
    "degree",
    "group_copies",
    "augment",
    "learnt_features",
)


def add_arguments(parser: ArgumentParser) -> None:
    usual = f"default: {USUAL_MODEL}, or {TEXT_MODEL} for text"
    parser.add_argument("--model", choices=MODELS, help=usual)
    parser.add_argument("--held-out", metavar="SHARE", help=f"default: {Settings.held_out}")
    parser.add_argument("--seed", metavar="N", help="fixes the split, and chance in training")
    parser.add_argument("--balanced", action="store_true", help="weight the classes equally")
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="one of the model's settings, such as max_depth=3",
    )


def typed(args: Namespace) -> dict[str, str]:
    """The settings that were given, as a link would hold them. Bad ones are refused at once."""
    model = args.model or USUAL_MODEL
    on_text = MODELS[_model_for(args.model, text=True)]
    known, texts = [*(MODELS[model].defaults | on_text.defaults), *ROW_SETTINGS], {}
    for pair in args.set:
        name, equals, text = pair.partition("=")
        name = name.strip().replace("-", "_")
        if not equals or name not in known:
            raise Refusal(
                f"--set takes NAME=VALUE, not {pair!r:.40}. "
                f"For {model}, the names are {', '.join(known)}."
            )
        texts[name] = text
    given = {"model": args.model, "held_out": args.held_out, "seed": args.seed}
    given |= {"balanced": "on"} if args.balanced else {}
    texts |= {name: text for name, text in given.items() if text is not None}
    Settings.from_text({"model": model} | texts)
    return texts


def _model_for(named: str | None, text: bool) -> str:
    if named is None:
        return TEXT_MODEL if text else USUAL_MODEL
    return (text and MODELS[named].on_text) or named


def settings_for(data: mlcore.Dataset, source: str, texts: dict[str, str]) -> Settings:
    """What was typed, with the model's own choice for these rows wherever nothing was."""
    texts = texts | {"model": _model_for(texts.get("model"), bool(data.messages))}
    given = Settings.from_text(texts).but(data=source)
    if given.kind.text_only and not data.messages:
        raise Refusal(f"{given.model} needs a column of free text: name one with --words.")
    if foreign := texts.keys() - COMMON.keys() - given.kind.defaults.keys():
        raise Refusal(f"{min(foreign)} is no setting of {given.model}: name a model with --model.")
    if given.kind.images_only and not data.visual:
        raise Refusal(f"A {given.model} needs pictures, or rows of 400 or 784 pixels.")
    settings = given
    if issubclass(model := given.kind.model, mlcore.Classifier):
        m, optimizer = training_rows(data, given), texts.get("optimizer") and given.optimizer
        epochs = model(optimizer=optimizer).plan(m).epochs  # Nobody is watching, so all it needs.
        usual = given.recommended(m, optimizer).but(lam=model.lam, epochs=epochs)
        settings = usual.but(**{name: given.value(name) for name in texts})
    if idle := [name for name in texts if name in settings.unused_on(data.holds)]:
        raise Refusal(f"{idle[0]} has no effect with this data and these settings: leave it out.")
    return settings
