"""The explorers. Call one as the last line of a cell, with or without arguments."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
