"""The finite MDP, and the particular ones that the lessons use."""
