"""Residual Q-networks in continuous time.

After Yin, Zhou, Wen and Luo, "A priori Estimates for Deep Residual Network in Continuous-time
Reinforcement Learning" (arXiv 2402.16899). Equation numbers in this package are the paper's.

The public names are listed in `__init__.pyi` and load on first use, so work without a network
never waits for torch.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
