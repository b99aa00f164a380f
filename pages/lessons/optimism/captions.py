"""The caption under each view of the Optimism page."""

CAPTIONS = {
    "set": (
        r"Each cell is a *hypothesis*: one guess at how the lock works. The right one is marked Q\*. Its row "
        "says which actions it takes to be safe, and its column what it expects the lanes to pay. The "
        "learner plays the guess that promises most. After each episode it adds up every guess's squared "
        "errors, which is that guess's *loss*. A guess is out while its loss at some step is more than the "
        "tolerance β² above the best fit's."
    ),
    "decomposition": (
        "The first bar is the total reward that the played guess *promises*, and the last bar is what it "
        "earns. Each bar between them is its *Bellman error* at one step h: what it predicts there, minus "
        r"the reward and its own prediction one step later. The line marks J\*, the most that any player can "
        "earn on average. A guess's *regret* is how much less than that it earns."
    ),
    "local": (
        r"Each cell shows how far the played guess f is above or below the true value Q\*, for the best "
        r"action at one step and lane. A guess is *locally* optimistic if it is nowhere below Q\*. It is "
        r"*globally* optimistic if it is at least Q\* at the start. A guess that mistakes which actions are "
        "safe also rates the safe ones too low, which no cell shows."
    ),
    "norms": (
        "A Bellman error is the inner product of two vectors. The vector w says where the played policy π "
        "goes, and v says how wrong the played guess f is there. The length ‖w‖ is large if past episodes "
        "went elsewhere. The length ‖v‖ is large if f was wrong where they went, so the tolerance β² keeps "
        "it small. In the legend, V is the length of the longest v, and λ is 1."
    ),
    "linear": (
        "This world is not the lock, and has only two steps. Two numbers φ, its *features*, describe each "
        "action. A guess values an action by a weighted sum of them, with two weights θ for each step. An "
        "ellipse holds the weights that fit the data, and narrows along the features that have been tried. "
        "Step 0 is fitted to the values guessed for step 1, so its ellipse moves when that guess does."
    ),
    "incomplete": (
        "This world is not the lock, and has only two steps. A wrong guess, the *optimist*, promises 0.55 "
        r"where the true values Q\* promise 0.5, and then picks R. A guess is tested against its *targets*: "
        "the reward plus its own next value. The optimist's targets at s and s′ are both 0.1. A class of "
        "guesses is *complete* if some member fits each member's targets perfectly. Without a cure, this "
        "class is not."
    ),
}
