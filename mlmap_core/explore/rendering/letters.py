"""The page can draw any script, but matplotlib's font has only some."""

from matplotlib.font_manager import FontProperties, findfont, get_font


def drawable(text: str, font: FontProperties) -> str:
    """The text with a box for each letter that the font lacks. matplotlib would warn of each.

    The box is about as wide as a Chinese character, so it also serves to measure the text.
    """
    if text.isascii() and text.isprintable():
        return text
    face = get_font(findfont(font))
    return "".join(letter if face.get_char_index(ord(letter)) else "□" for letter in text)
