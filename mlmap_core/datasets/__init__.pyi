from .real import diabetes as diabetes
from .real import digits as digits
from .real import iris as iris
from .real import penguins as penguins
