"""The words under each view of the Optimism page."""

from typing import NamedTuple


class Note(NamedTuple):
    caption: str
    formula: str
    statement: str


NOTES = {
    "set": Note(
        r"Each cell is a *hypothesis*: a guess at the best values Q\*, made of a codebook (which of the "
        "lock's actions are safe) and a belief about which lane holds the prize. The learner plays the one "
        "that promises most, until its *loss*, the summed squared error of its predictions, is more than β² "
        "above the best at some step.",
        r"\sum_{i<t}\big(f_h(x_h^i,a_h^i)-y_h^i\big)^2\le\min_g\sum_{i<t}\big(g_h(x_h^i,a_h^i)-y_h^i\big)^2+β^2,"
        r"\qquad y_h^i=r_h^i+\max_a f_{h+1}(x_{h+1}^i,a)",
        "The set keeps each f that passes this test at every step $h$, on the observations $x$, actions $a$ "
        "and rewards $r$ of the episodes so far. The target $y$ comes from f's own next step, so the tests "
        "are *nested*, and $g$ runs over all $K$ hypotheses.\n\n"
        r"Rewards are noisy, so even Q\* has a loss, but it is close to the best. With "
        r"$β^2=\frac12\ln(HK/δ)$ it stays in for ever with probability at least $1-δ$ = 95% (proved). New "
        "data can let a hypothesis back in.",
    ),
    "decomposition": Note(
        "A hypothesis f *promises* a return: its value at the start. Its *Bellman error* at step h is its "
        "value there, minus the reward and its own value one step later, averaged over its own episodes. "
        r"*Regret* is the best return J\* minus what f earns.",
        r"\underbrace{\mathbb E\max_a f_0(x_0,a)}_{\text{promise}}-\underbrace{J(π_f)}_{\text{earns}}"
        r"=\sum_{h=0}^{H-1}\mathbb E_{π_f}\big[f_h-\mathcal T f_{h+1}\big]",
        r"$π_f$ takes the action that f rates highest, and the backup $\mathcal T f_{h+1}$ is the mean "
        "reward plus f's best value at the next step. The sum telescopes, so this is an equality for every "
        "f.\n\n"
        "If the promise is at least $J^*$, the sum bounds the regret. So an episode is either nearly "
        "optimal, or it collects data at a step where f is wrong. A wrong codebook errs early; a wrong "
        "prize errs at the end.",
    ),
    "local": Note(
        r"Each cell compares the played hypothesis f with the true values Q\*, at the best action. *Local* "
        r"optimism asks f ≥ Q\* for every step, observation and action. *Global* optimism asks it of one "
        "number, the best value at the start. A wrong codebook also rates the safe actions too low, which "
        "no cell shows.",
        r"\text{local: } f_h(x,a)\ge Q_h^*(x,a)\ \text{ for all } h,x,a\qquad\quad"
        r"\text{global: } \mathbb E\max_a f_0(x_0,a)\ge J^*",
        "UCBVI and LSVI-UCB get local optimism by adding a bonus to every value, which takes it out of the "
        "class, so completeness alone no longer says that its backup can be fitted.\n\n"
        r"Global optimism needs no bonus. While Q\* is in the set, the boldest member promises at least "
        "$J^*$. The price is a search over the whole set, which is quick here only because the class is "
        "small.",
    ),
    "norms": Note(
        "The Bellman error is ⟨w, v⟩: w says where the played policy π goes, and v how wrong the played "
        "hypothesis f is there. ‖w‖ is large if past episodes went elsewhere; ‖v‖ is large if f was wrong "
        "where they went. The tolerance β² holds ‖v‖ down. V is the longest v, and λ = 1.",
        r"|\langle w_t,v_t\rangle|\le\|w_t\|_{Σ_t^{-1}}\,\|v_t\|_{Σ_t},\qquad"
        r"\sum_{t\le T}\min\big(1,\|w_t\|^2_{Σ_t^{-1}}\big)\le 2d\ln\Big(1+\frac{TW^2}{dλ}\Big)",
        r"$Σ_t=λI+\sum_{i<t}w_iw_i^\top$ records where earlier episodes went, $W$ is the longest $w$, and "
        "$d$ here is the Q-type rank at this step. Both inequalities are proved: Cauchy–Schwarz, and the "
        "elliptical potential lemma.\n\n"
        r"Staying in the set keeps $\|v_t\|_{Σ_t}$ under $\sqrt{λV^2+4β^2}$, up to a constant of "
        "concentration, so that line is a scale and not a strict bound. Together they make a step's errors "
        r"sum to about $β\sqrt{dT}$ over $T$ episodes, whatever the number of observations.",
    ),
    "linear": Note(
        "A two-step MDP, not the lock. Each action has two features, and a hypothesis is a pair of weights "
        "θ for each step. An ellipse holds the θ that fit the data; it is narrow along features that have "
        "been tried. Step 0's targets use the θ played at step 1, so its ellipse moves with that choice.",
        r"\|θ_h-\hat θ_h\|_{Σ_h}\le β,\qquad"
        r"\hat θ_0=Σ_0^{-1}\sum_i φ_0^i\,\big(r_0^i+\max_a\langle θ_1,φ(x_1^i,a)\rangle\big)",
        r"$\hat θ_h$ is the ridge fit, and $Σ_h=I+\sum_i φ_h^iφ_h^{i\top}$ records the features φ tried. "
        "The start offers φ = (1, 0), which leads to a poor state, and φ = (0.6, 0.4), which leads to a "
        "rich one 40% of the time. Feature 1 pays 0.1. Feature 2 pays 0.9 at step 1, and only the rich "
        "state offers it.\n\n"
        "The best pair is not a convex problem, so the learner tries 360 points on the rim of step 1's "
        r"ellipse. For any complete linear class in $d$ dimensions, the argument gives regret $\tilde "
        r"O(H^2d\sqrt T)$.",
    ),
    "incomplete": Note(
        r"A two-step MDP, not the lock. The *optimist* promises 0.55, against Q\*'s 0.5, and then picks R. "
        "Its *targets* at s and s′, the reward plus its own next value, are both 0.1. A class is *complete* "
        "if it holds a perfect fit to each member's targets; uncured, this one does not.",
        r"\text{completeness: }\ \mathcal T f_{h+1}\in\mathcal F_h\ \text{ for every } f_{h+1}\in\mathcal "
        "F_{h+1}",
        r"$\mathcal F_h$ is the class at step $h$, and the backup $\mathcal T f_{h+1}$ is the mean of f's "
        "targets. The set judges f only against the best fit in the class, since noise gives every fit some "
        "loss. If nothing fits, a bad fit is the best one, and having Q\\* in the class does not help.\n\n"
        "One cure adds the missing backup. The other does not square the errors, so that noise cancels: it "
        r"drops f once a step's error, summed over f's own $n$ plays, exceeds $\sqrt{2β^2n}$.",
    ),
}
