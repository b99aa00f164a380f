"""What every page stands in: the catalog, the menu, the address bar and sharing."""

import lazy_loader

# The frame needs nearly all of the app, some of which needs the catalog, so it loads on first use.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
