"""A widget together with all that it holds."""

from collections.abc import Iterator

import ipywidgets


def family(widget: ipywidgets.Widget) -> Iterator[ipywidgets.Widget]:
    """A widget and all that it holds, parts first. Each has a connection of its own."""
    for child in getattr(widget, "children", ()):
        yield from family(child)
    for name in ("layout", "style", "_install_notice"):
        if isinstance(part := getattr(widget, name, None), ipywidgets.Widget):
            yield part
    yield widget
