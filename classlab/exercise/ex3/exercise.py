"""The course's exercise 3: its eight tasks, and its own rules."""

from classlab.exercise.ex3 import arguments, names, prediction, regression, top_level
from classlab.exercise.ex3.examiner import Ex3Examiner
from classlab.exercise.ex3.probes import COURSE_HIDDEN, COURSE_PIXELS, COURSE_ROWS
from classlab.exercise.tasks import Exercise
from mlcore.data.images import SIDE

TASKS = [
    regression.SIGMOID,
    regression.HYPOTHESIS,
    regression.COST,
    regression.GRADIENT,
    regression.ONE_VS_ALL,
    prediction.PREDICT_ONE_VS_ALL,
    prediction.FEED_FORWARD,
    prediction.PREDICT,
    prediction.SOFTMAX,
]

EX3 = Exercise(
    3,
    TASKS,
    names.VOCABULARY,
    arguments.extras_for,
    bind=names.bind,
    examiner=Ex3Examiner,
    stand_in=arguments.stand_in,
    is_ambiguous=names.is_ambiguous,
    is_unlikely=names.is_unlikely,
    lift=top_level.lift,
    course_sizes=frozenset(
        {COURSE_ROWS, SIDE, COURSE_PIXELS, COURSE_PIXELS + 1, COURSE_HIDDEN, COURSE_HIDDEN + 1}
    ),
)
