"""Maximum likelihood and MAP estimators, and the explorers that teach them."""

import lazy_loader

# Names load on first use, so that a coin lesson never pays for scikit-learn or pandas.
# __init__.pyi lists them.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
