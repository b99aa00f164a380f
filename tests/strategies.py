"""Hypothesis strategies that several test modules share."""

from hypothesis import strategies as st

from core import continuous as ct

seeds = st.integers(0, 10**6)


def problems(*, max_actions=16, dims=(1, 2, 5, 32), max_gamma=0.995):
    return st.builds(
        ct.Problem,
        norms=st.lists(st.floats(0.1, 50), min_size=2, max_size=max_actions).map(tuple),
        state_dim=st.sampled_from(dims),
        gamma=st.floats(0.01, max_gamma),
        dt=st.floats(-4, -0.005).map(lambda power: 10**power),
    )
