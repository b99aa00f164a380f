"""Below the fold: the lock's class, how to read the matrix, and the two types of error."""

from pages.jobs.run_task import Results
from pages.lessons import Tab
from pages.settings import Values
from pages.topics.lock import settings as shared
from pages.ui.scene import Scene
from core.episodic.worlds.lock import CODEBOOKS

READING = (
    "Each policy follows one guess: it takes the action which that guess rates highest. "
    "In the table, the policies that keep out of the pit come first, by lane, in taller rows. The faint "
    "rows mostly fall, for want of the true codebook. Columns run from the boldest guesses to the most "
    "modest, and the depth of a colour is the cube root of the entry's relative size."
)
TYPES = """
A policy π leads to an observation, and a guess f is tested there. The two types of error differ in who then
acts. Choose the type under **More settings**.

- **V-type:** f's own best action. Without a leak only π's lane matters, so the rank is at most d. To measure
  it a learner must try actions at random, as OLIVE does, which costs a factor of A.
- **Q-type:** π's action. Ordinary episodes measure it, and the regret argument on the Optimism page uses it.
  Each codebook acts differently within a lane, so the rank can be larger.
"""


def _lock(values: Values, results: Results) -> Scene:
    lock = shared.lock(values)
    return Scene(
        above=[
            f"An episode starts in lane 0 and lasts {lock.horizon} steps. At the last, a stay or a jump "
            f"wins 1 with probability 0.5, or {lock.best_return:g} in the prize lane.\n\n"
            "A *codebook* says what each action does at every observation. A whole guess, or *hypothesis*, "
            "names a codebook and what each lane pays. It knows the lane of each observation. The second "
            "view shows guesses that have the true codebook.\n\n"
            f"The learner is given {lock.class_size} hypotheses: each of {CODEBOOKS} codebooks with "
            rf"each of {len(lock.payouts)} beliefs about the prize. One of them is Q\* "
            "(*realizability*), and one step of planning from any of them gives another "
            "(*completeness*). Their number grows with the lanes, and not with the observations."
        ]
    )


def tabs(values: Values) -> dict[str, Tab]:
    """Return the page's tabs."""
    return {
        "lock": Tab(_lock),
        "matrix": Tab(lambda values, results: Scene(above=[READING])),
        "types": Tab(lambda values, results: Scene(above=[TYPES])),
    }
