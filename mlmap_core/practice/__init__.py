"""Questions, exercises, derivations and drills."""

import lazy_loader

# Names load on first use, so that marking runs with no IPython or widgets. __init__.pyi lists them.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
