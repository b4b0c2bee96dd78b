"""Known mistakes in `bias`, and right answers in other styles."""

import numpy as np

import optcourse as oc

from .._svm import Array, Mask, State, kkt_interval
from ..bias import exercise

FREE = ("08", "The bias")
NONE_FREE = ("08", "No free vectors")
NO_ALLOWANCE = " You also count a multiplier within rounding of a bound as free."


def snapped_to_bounds(K: Array, y: Array, alpha: Array, C: float) -> State:
    return State(K, y, alpha.round(12), C)


def mean_or_middle(state: State, chosen: Mask) -> float:
    """The mean of the chosen residuals, or the middle of the KKT interval if none is chosen."""
    if chosen.any():
        return state.r[chosen].mean()
    low, high = kkt_interval(state)
    return (low + high) / 2


@exercise.mistake(
    "You average over every support vector, those at C too. Which of them must lie exactly on the edge of "
    "the street, and does your test keep only those?",
    *FREE,
)
def averages_over_bound_vectors(K: Array, y: Array, alpha: Array, C: float) -> float:
    state = snapped_to_bounds(K, y, alpha, C)
    return mean_or_middle(state, state.alpha > 0)


@exercise.mistake(
    "You always average over the multipliers above 0, those at C too, and have no rule for α = 0. "
    "Which points must lie exactly on the edge of the street?",
    *FREE,
)
def always_averages_over_the_support(K: Array, y: Array, alpha: Array, C: float) -> float:
    return oc.residuals(K, y, alpha)[alpha > 0].mean()


@exercise.mistake(
    "You average over all the points. For which of them do the KKT conditions say that b = rᵢ?", *FREE
)
def averages_over_all_points(K: Array, y: Array, alpha: Array, C: float) -> float:
    return oc.residuals(K, y, alpha).mean()


@exercise.mistake(
    "You use the first free vector alone. Short of the optimum the free residuals differ. "
    "Is there a reason to trust one more than the rest?",
    *FREE,
)
def first_free_vector(K: Array, y: Array, alpha: Array, C: float) -> float:
    state = snapped_to_bounds(K, y, alpha, C)
    first_free = state.free & (state.free.cumsum() == 1)
    return mean_or_middle(state, first_free)


@exercise.mistake(
    "Your bias has the wrong sign. Is your residual label minus score? Is b added to the score, as in this "
    "course, or subtracted, as in some books?",
    *FREE,
)
def negated(K: Array, y: Array, alpha: Array, C: float) -> float:
    return -oc.bias(K, y, alpha, C)


@exercise.mistake(
    "With no free vector you return NaN, as the mean of nothing does. Does your code notice that case, and "
    "what do the KKT conditions still say about b?",
    *NONE_FREE,
)
def mean_of_nothing(K: Array, y: Array, alpha: Array, C: float) -> float:
    state = snapped_to_bounds(K, y, alpha, C)
    return state.r[state.free].mean()


@exercise.mistake("With no free vector you return 0. Need 0 lie in the KKT interval?", *NONE_FREE)
def zero_when_none_is_free(K: Array, y: Array, alpha: Array, C: float) -> float:
    if snapped_to_bounds(K, y, alpha, C).free.any():
        return oc.bias(K, y, alpha, C)
    return 0.0


@exercise.mistake(
    "With no free vector you average the residuals of those at C. "
    "Does such a residual equal b, or only bound it?",
    *NONE_FREE,
)
def falls_back_on_bound_vectors(K: Array, y: Array, alpha: Array, C: float) -> float:
    state = snapped_to_bounds(K, y, alpha, C)
    if state.free.any():
        return state.r[state.free].mean()
    return mean_or_middle(state, state.alpha > 0)


@exercise.mistake(
    "You count a multiplier of 10⁻¹⁷ as free, though it is 0 but for rounding. How near to a bound is on it?",
    "08",
    "The KKT violation",
)
def no_allowance_for_rounding(K: Array, y: Array, alpha: Array, C: float) -> float:
    state = State(K, y, alpha, C)
    return mean_or_middle(state, state.free)


@exercise.mistake(
    "You count a multiplier a hair below C as free. (It is so near that it prints as C here.) "
    "You allow for rounding at 0. What about the other bound?",
    "08",
    "The KKT violation",
)
def allows_for_rounding_at_zero_only(K: Array, y: Array, alpha: Array, C: float) -> float:
    return mean_or_middle(State(K, y, alpha, C), (alpha > 1e-12) & (alpha < C))


@exercise.mistake(
    "With no free vector, a multiplier a hair below C can go both up and down. (It is so near that it "
    "prints as C here.) You allow for rounding in the first rule. What about the second?",
    *NONE_FREE,
)
def allows_for_rounding_in_the_first_rule_only(K: Array, y: Array, alpha: Array, C: float) -> float:
    if snapped_to_bounds(K, y, alpha, C).free.any():
        return oc.bias(K, y, alpha, C)
    r = oc.residuals(K, y, alpha)
    up = np.where(y > 0, alpha < C, alpha > 0)
    down = np.where(y > 0, alpha > 0, alpha < C)
    return (r[up].max() + r[down].min()) / 2


# A missing allowance hides a wrong second rule on some cases, so these pairs need outputs of their own.
@exercise.mistake("With no free vector you return NaN, the mean of nothing." + NO_ALLOWANCE, *NONE_FREE)
def mean_of_nothing_and_no_allowance(K: Array, y: Array, alpha: Array, C: float) -> float:
    state = State(K, y, alpha, C)
    return state.r[state.free].mean()


@exercise.mistake("With no free vector you return 0, whatever the residuals are." + NO_ALLOWANCE, *NONE_FREE)
def zero_and_no_allowance(K: Array, y: Array, alpha: Array, C: float) -> float:
    state = State(K, y, alpha, C)
    if state.free.any():
        return state.r[state.free].mean()
    return 0.0


@exercise.mistake("With no free vector you average the residuals of those at C." + NO_ALLOWANCE, *NONE_FREE)
def bound_vectors_and_no_allowance(K: Array, y: Array, alpha: Array, C: float) -> float:
    state = State(K, y, alpha, C)
    if state.free.any():
        return state.r[state.free].mean()
    return mean_or_middle(state, alpha > 0)


@exercise.mistake(
    "With no free vector you take the smallest residual that can go up, and the largest that can go down. "
    "Of many lower limits on b, which one counts?",
    *NONE_FREE,
)
def loosest_limits(K: Array, y: Array, alpha: Array, C: float) -> float:
    state = snapped_to_bounds(K, y, alpha, C)
    if state.free.any():
        return oc.bias(K, y, state.alpha, C)
    up, down = oc.movable(y, state.alpha, C)
    return (state.r[up].min() + state.r[down].max()) / 2


@exercise.mistake(
    "An array of the caller's is different after your call. Do `*=` and `alpha[...] = ` make a new one?",
    "03",
    "Recording the path",
)
def overwrites_alpha(K: Array, y: Array, alpha: Array, C: float) -> float:
    b = oc.bias(K, y, alpha, C)
    alpha *= y
    return b


@exercise.alternative
def point_by_point(K: Array, y: Array, alpha: Array, C: float) -> float:
    exact, floors, ceilings = [], [], []
    for row, label, a in zip(K, y, alpha):
        r = label - sum(row * alpha * y)
        at_zero, at_C = np.isclose(a, [0, C])
        if not (at_zero or at_C):
            exact.append(r)
        elif (at_zero and label > 0) or (at_C and label < 0):
            floors.append(r)
        else:
            ceilings.append(r)
    if exact:
        return sum(exact) / len(exact)
    return (max(floors) + min(ceilings)) / 2
