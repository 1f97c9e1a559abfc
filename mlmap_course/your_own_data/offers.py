"""Other ways to read a file, as sentences with buttons."""

from dataclasses import replace
from typing import Any, NamedTuple

from .notes import codes_in
from .source import Source, TableFile
from .tables.remarks import Cure, TableError
from .wording import literal, quoted

MOST_CODES = 3  # a survey can have a code in each of a hundred columns
LABELS = {
    ("decimal", ","): "Decimal comma",
    ("decimal", "."): "Decimal point",
    ("separator", " "): "Split at spaces",
    ("encoding", "cp1250"): "Central European",
    ("encoding", "cp1251"): "Cyrillic",
    ("encoding", "gb18030"): "Chinese",
    ("encoding", "shift_jis"): "Japanese",
    ("encoding", "mac_roman"): "Mac Roman",
    ("encoding", "utf-16-le"): "UTF-16",
}


class Offer(NamedTuple):
    text: str
    ways: dict[str, TableFile]  # by the label of a button


def for_refusal(file: TableFile | None, error: Exception) -> Offer:
    if not (file and isinstance(error, TableError)):
        return Offer(str(error), {})
    offer = _cured(file, f"{error.file}: {error.text}", error.cure)
    return offer._replace(ways=offer.ways | _other_sheets(file, error))


def for_table(source: Source, target: str) -> list[Offer]:
    """Codes in a target with two other labels are the model menu's business."""
    offers, file = [Offer(source.news, {})] if source.news else [], source.file
    if file is None:
        return offers
    if others := _other_sheets(file, source):
        offers.append(Offer(f"This is the sheet {quoted(source.sheet)}.", others))
    doubts = [remark for remark in source.remarks if remark.cure and remark.cure.option != "sheet"]
    offers += [_cured(file, remark.text, remark.cure) for remark in doubts]
    coded = [
        column
        for name, column in source.columns.items()
        if column.codes and not (name == target and column.as_two_labels)
    ]
    for columns in [coded] if len(coded) > MOST_CODES else [[column] for column in coded]:
        codes = {column.name: column.codes for column in columns}
        ways = {
            "Take as missing": file.reading("missing", codes),
            "Keep as a value": file.reading("keep", codes),
        }
        offers.append(Offer(codes_in(*columns), ways))
    if chosen := {name: value for name, value in file.options.items() if name != "sheet"}:
        options = ", ".join(f"{name}={literal(value)}" for name, value in chosen.items())
        plain = {name: value for name, value in file.options.items() if name == "sheet"}
        offers.append(Offer(f"Read with {options}.", {"Undo": replace(file, options=plain)}))
    return offers


def _cured(file: TableFile, text: str, cure: Cure | None) -> Offer:
    if cure is None:
        return Offer(text, {})
    ways = {_label(cure.option, value): file.reading(cure.option, value) for value in cure.values}
    return Offer(f"{text} {cure.when}:", ways)


def _other_sheets(file: TableFile, tried: Source | TableError) -> dict[str, TableFile]:
    sheets = (sheet for sheet in tried.sheets if sheet != tried.sheet)
    return {_label("sheet", sheet): file.reading("sheet", sheet) for sheet in sheets}


def _label(option: str, value: Any) -> str:
    match option:
        case "sheet":
            return f"Read {quoted(value)}"
        case "header_line":
            return f"Names on line {value}"
        case "keep":
            return "Keep as a label"
    return LABELS.get((option, value), str(value))
