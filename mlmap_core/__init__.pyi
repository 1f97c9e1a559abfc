from . import datasets as datasets
from . import explore as explore
from . import practice as practice
from .datasets.tables import read_table as read_table
from .drawing.style import STYLES as STYLES
from .widgets.explorer import Explorer as Explorer
from .widgets.scene import Handle as Handle
from .widgets.scene import Scene as Scene
