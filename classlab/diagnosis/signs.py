"""What a run's own record shows, with no further training."""

import numpy as np

from classlab.runs.naming import steps
from classlab.runs.record import Run


def rose(run: Run) -> bool:
    """Whether descent blew up, or ended clearly higher than it began."""
    first, last = run.history[0].cost, run.history[-1].cost
    return run.outcome == "diverged" or (_descends(run) and last > 1.5 * first)


def bounces(run: Run) -> int:
    """How often the cost jumped up after the first third of the run, or 0 if that was seldom."""
    costs = np.array([point.cost for point in run.history])
    late = costs[len(costs) // 3 :]
    jumps = int(np.sum(np.diff(late) > np.maximum(0.03 * late[:-1], 0.01 * costs[0])))
    return jumps if _descends(run) and jumps >= max(2, 0.15 * len(late)) else 0


def crept(run: Run) -> bool:
    """Whether the cost lost less than half of what it began with."""
    return run.history[-1].cost > 0.5 * run.history[0].cost


def falling(run: Run) -> bool:
    """Whether the epochs ran out while the cost still fell: by 2% in their last quarter."""
    if run.outcome != "finished" or not run.settings.kind.by_gradient:
        return False
    return run.history[-1].epoch < 2 or run.history[-1].cost < 0.98 * _cost_before(run)


def ending(run: Run) -> str:
    """How the search for a minimum ended, for a model that has one."""
    after = steps(run.history[-1].epoch, run.step_name)
    cost = f"{run.history[-1].cost:.3g}"
    if run.outcome == "stalled":
        return f"The solver did not converge: it gave up after {after}."
    if run.outcome == "optimum":
        return "Training reached the optimum."
    if run.outcome == "settled":
        local = ", which is a local minimum at best" * (not run.settings.kind.one_minimum)
        return f"The cost stopped falling at {cost}{local}."
    if run.outcome != "finished" or not run.settings.kind.by_gradient:
        return ""
    if not _descends(run):
        return f"The optimiser had not converged when its {after} ran out."
    if bounces(run):
        return f"The cost jumped up and down, and ended at {cost}."
    return f"The cost was still falling at the end, at {cost}." * falling(run)


def _descends(run: Run) -> bool:
    """Whether it takes steps of a set size, which can overshoot."""
    return "learning_rate" not in run.settings.ignored()


def _cost_before(run: Run) -> float:
    epochs, costs = zip(*((point.epoch, point.cost) for point in run.history), strict=True)
    return float(np.interp(0.75 * epochs[-1], epochs, costs))
