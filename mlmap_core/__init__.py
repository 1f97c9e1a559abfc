"""Maximum likelihood and MAP estimators, and the machinery of explorers and practice.

To read the code, start in `models/`: it holds the mathematics, one short file for each model.
`fitting/` turns those formulas into estimators, and `datasets/` supplies the data. `explore/`,
`practice/` and `widgets/` run the explorers and the practice that `mlmap_course` defines.
"""

import lazy_loader

# Names load on first use, so that a coin lesson never pays for scikit-learn or pandas.
# __init__.pyi lists them.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
