"""Files that are taken for tables by mistake, known by their first bytes, and what to do next."""

import re
from collections.abc import Collection

from .remarks import TableError

SAVE = "Save the table as .xlsx or as 'CSV UTF-8'."
UNPACK = "Unpack it, and choose the table inside."


def _with_pandas(function: str) -> str:
    return f"Export it as CSV, or read it with pandas.{function} and pass the DataFrame."


SIGNATURES = {
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP|BM....\0{4}"
    rb"|\0...ftyp(hei|avi|mif)": f"a picture. {SAVE}",
    rb"%PDF-": f"a PDF document. {SAVE}",
    rb"\{\\rtf": f"a document in Rich Text Format. {SAVE}",
    rb"\xd0\xcf\x11\xe0": "an old Office file, such as .xls, or a workbook with a password. "
    "Save it as .xlsx without a password, or as 'CSV UTF-8'.",
    rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01\0": f"a Stata file. {_with_pandas('read_stata')}",
    rb"\$FL[23]@": f"an SPSS file. {_with_pandas('read_spss')}",
    rb"\0{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}": f"a SAS file. {_with_pandas('read_sas')}",
    rb"PAR1\x15": f"a Parquet file. {_with_pandas('read_parquet')}",
    rb"SQLite format 3\0": f"an SQLite database. {_with_pandas('read_sql')}",
    rb"RD[XA][23]\n|X\n\0\0\0": "an R data file. In R, save the table with write.csv.",
    rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a": f"compressed. {UNPACK} "
    "If it is R's .rds or .RData, save the table in R with write.csv.",
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype html|html|table|\?xml)\b": "a web page or XML. If you "
    f"downloaded it, look for a link to the raw file. Otherwise: {SAVE}",
    rb'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:': f"JSON. {_with_pandas('read_json')}",
}
ARCHIVE_PARTS = {
    "content.xml": f"an OpenDocument file, such as .ods. {SAVE}",
    "Index/Document.iwa": "a Numbers or Pages document. Export the table to Excel or CSV.",
    "word/document.xml": f"a Word document. {SAVE}",
    "ppt/presentation.xml": f"a PowerPoint presentation. {SAVE}",
    "xl/workbook.bin": f"a binary workbook (.xlsb). {SAVE}",
}


def refuse_other_formats(data: bytes) -> None:
    for signature, kind in SIGNATURES.items():
        if re.match(signature, data[:1000], re.DOTALL):
            raise TableError(f"The file is {kind}")


def refuse_other_archives(parts: Collection[str]) -> None:
    """An .xlsx workbook is a zip archive, and so are several other things."""
    for part, kind in ARCHIVE_PARTS.items():
        if part in parts:
            raise TableError(f"The file is {kind}")
    if "[Content_Types].xml" not in parts:
        raise TableError(f"The file is a zip archive. {UNPACK}")
