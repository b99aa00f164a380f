"""Below the fold: the page's words as symbols, and why backups settle."""

from pages.jobs.run_task import Results
from pages.lessons import Tab
from pages.lessons.basics import VIEW
from pages.settings import Values
from pages.ui.scene import Scene

IN_SYMBOLS = {
    "steer": r"""**In symbols.** Write $s$ for the state, $a$ for the action, and $r_t$ for the reward of
step $t$. The return is

$$
r_0+γ\,r_1+γ^2r_2+\dots
$$

No reward here is above 1, so even an endless voyage returns at most $1+γ+γ^2+\dots=1/(1-γ)$. That number is
also roughly how many steps ahead the sailor cares about: 2 at $γ=0.5$, and 20 at $γ=0.95$.""",
    "backup": r"""**In symbols.** In state $s$, action $a$ pays $r(s,a)$ and leads to the state $s'$. Write
$Q_k(s,a)$ for its value after $k$ backups. Then $Q_0=0$, and

$$
Q_{k+1}(s,a)=r(s,a)+γ\max_{a'}Q_k(s',a')
$$

So $Q_k(s,a)$ is the best return of $k$ steps that begin with $a$.

**Why do the values settle?** If no old value is wrong by more than $e$, then no new one is wrong by more than
$γe$, since the reward is exact and the rest is multiplied by $γ$. This proves that the largest error shrinks
to 0. The limit $Q^*$ has the same function on both sides of the equation. To steer as well as possible, take
the action with the largest $Q^*$ at every step.

The values above are computed on a fine grid of spots, and their gap to $Q^*$ is measured on the map.""",
    "sample": r"""**In symbols.** A transition is $(s,a,r,s')$: the state, the action, the reward and the next
state. It lets us test any guess $f$ at the values, because the true values $Q^*$ make this difference zero:

$$
f(s,a)-\Big(r+γ\max_{a'}f(s',a')\Big)
$$

To **train** a network $f$ is to adjust its numbers until the squares of these differences are small, on
average over the samples.""",
}


def _symbols(values: Values, results: Results) -> Scene:
    return Scene(above=[IN_SYMBOLS[values[VIEW]]])


def tabs(values: Values) -> dict[str, Tab]:
    """Return the page's one tab."""
    return {"symbols": Tab(_symbols)}
