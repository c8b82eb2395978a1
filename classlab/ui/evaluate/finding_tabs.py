"""Whether the probabilities hold, and which columns the model leans on."""

from classlab.catalog.measures import DEFAULT_MEASURE, MEASURES
from classlab.evaluate import importance
from classlab.evaluate.views import calibration, features, pictures
from classlab.ui.common import show
from classlab.ui.evaluate import choice, work
from classlab.ui.evaluate.case import Case


def promises(case: Case) -> None:
    judged, k = case.judged, case.k
    about = {"answer": "Whichever class it answers", "class": f"The class {judged.names[k]}"}
    many = len(judged.names) > 2
    of_answer = many and choice.select("The probability of", "about", about, width=260) == "answer"
    show.figure(calibration.figure(judged, None if of_answer else k), "calibration")


def matters(case: Case) -> None:
    if case.judged.inputs.pictured:
        if figure := work.result(
            "importance",
            "parts",
            lambda task: task.compute(pictures.overall, case.judged),
            "Blanking out parts of pictures…",
        ):
            show.figure(figure, "importance")
        return
    titles = {name: measure.title for name, measure in MEASURES.items()}
    hint = MEASURES[choice.current("measure", titles, DEFAULT_MEASURE)].help
    measure = choice.select("Measure", "measure", titles, DEFAULT_MEASURE, width=220, help=hint)
    if found := work.result(
        "importance",
        measure,
        lambda task: task.compute(importance.importance, case.judged, measure),
        "Shuffling one part at a time…",
    ):
        show.figure(features.importance(case.judged, found), "importance")
