"""What each view of the bounds shows, in sentences that are computed from its rows."""

from collections.abc import Mapping, Sequence

from pages.ui.text import number
from core.continuous.proof.bounds import Bound, orders_above
from core.continuous.proof.steps import ProofStep
from core.continuous.solutions.losses import NEGLIGIBLE_LOSS
from core.evidence import TWOFOLD, compare

REPLACES = {"direct bound": "Theorem 3.10", "certificate": "Theorem 3.11"}
"""The paper's result that each simpler bound is set against."""


def size(value: float) -> str:
    """Write a loss or a bound to two digits. What is only rounding error reads as 0."""
    return number(value if abs(value) >= NEGLIGIBLE_LOSS else 0.0, 2)


def verdict(bound: float, zero_loss: float) -> str:
    """Write the bound in bold, and call it vacuous if it is."""
    return f"**{size(bound)}** (vacuous)" if bound >= zero_loss else f"**{size(bound)}**"


def _largest_term(bound: Bound) -> str:
    *_, second, first = sorted(bound.terms.values())
    if compare(first, second, margin=TWOFOLD) == "higher":
        return f"The {bound.dominant} dominates."
    return "No one term dominates."


def ruler(bound: Bound, zero_loss: float) -> str:
    """Say whether Theorem 3.2 promises more than the zero network gives."""
    if zero_loss < NEGLIGIBLE_LOSS:
        return "Every reward is zero, so the zero network is exact, and any bound is vacuous."
    standing = compare(bound.total, zero_loss)
    if standing == "lower":
        return (
            f"**At these sizes it promises something.** The bound, **{size(bound.total)}**, is under the "
            f"{size(zero_loss)} that answering 0 loses. Nobody can train at such sizes."
        )
    if standing == "no clear difference":
        return (
            f"**Next to nothing, at these sizes.** The bound, **{size(bound.total)}**, is about the "
            f"{size(zero_loss)} that answering 0 loses. {_largest_term(bound)}"
        )
    return (
        f"**Nothing, at these sizes.** It proves a loss of at most {size(bound.total)}, yet answering 0 "
        f"loses only {size(zero_loss)}. So it is true but no news: **vacuous by "
        f"{number(orders_above(bound.total, zero_loss), 2)} orders of magnitude**. {_largest_term(bound)}"
    )


def penalties(bound: Bound, trained: float) -> str:
    """Say at which λ the bound is taken, beside the λ that the network is `trained` with."""
    if trained >= bound.lambda_min:
        return f"The bound and the training both use λ = {number(trained)}."
    return (
        f"The bound is for λ = λ_min = {number(bound.lambda_min)}, so it does not cover the training here, "
        f"which uses λ = {number(trained)}."
    )


def ladder(steps: Sequence[ProofStep]) -> str:
    """Say whether each step's bound is slack, and which steps lose the least and the most."""
    lost = [(step.orders_lost, step.name) for step in steps if step.orders_lost is not None]
    if len(lost) < 2:
        return "These rewards are met exactly, so every bound on their approximation is slack."
    (least, closest), (most, furthest) = min(lost), max(lost)
    if compare(10**least, 1, margin=TWOFOLD) == "higher":
        return (
            "**Each step pays for a worst case that these rewards do not meet.** Every measurement is under "
            f"its bound: {closest} by **{number(least, 2)}** orders of magnitude, and {furthest} by "
            f"**{number(most, 2)}**."
        )
    return (
        f"**Not every step is slack here.** What was measured for {closest} is **{number(10**-least, 2)}** "
        f"times its bound, while {furthest} is **{number(most, 2)}** orders of magnitude above its own."
    )


def tighter(rows: Mapping[str, float | None], zero_loss: float) -> str:
    """Set the simpler bounds among `rows` against the paper's. One that awaits training is None."""
    known = {name: value for name, value in rows.items() if value is not None}
    direct = verdict(known["direct bound"], zero_loss)
    built = f"A direct argument bounds the mean loss of the proof's network by {direct}."
    if "certificate" not in known:
        return f"{built} The certificate needs a trained network."
    if any(compare(known[simple], known[paper]) != "lower" for simple, paper in REPLACES.items()):
        said = "Here a simpler argument is not always tighter."
    elif all(known[simple] >= zero_loss for simple in REPLACES):
        said = "Simpler arguments are tighter, but vacuous too."
    else:
        said = "Simpler arguments promise more."
    return (
        f"**{said}** {built} Fresh samples certify, with probability 95%, that the trained network's loss is "
        f"at most {verdict(known['certificate'], zero_loss)}."
    )
