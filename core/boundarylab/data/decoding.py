"""From the bytes of a text file to UTF-8."""

import re
from itertools import filterfalse, islice

from boundarylab.errors import InputError

ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "utf-16-le": "UTF-16, little-endian, unmarked",
    "utf-16-be": "UTF-16, big-endian, unmarked",
    "cp1252": "Western European (Windows-1252)",
    "cp1250": "Central European (Windows-1250)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "cp1257": "Baltic (Windows-1257)",
    "cp874": "Thai (Windows-874)",
    "cp932": "Japanese (Shift JIS)",
    "cp949": "Korean (Windows-949)",
    "gb18030": "Simplified Chinese (GB 18030)",
    "cp950": "Traditional Chinese (Big5)",
    "mac-roman": "Western European (Mac)",
}
# Sought under another name. EUC-KR is the common part of Windows-949, in which °C is no syllable.
_SOUGHT_AS = {"ascii": "utf-8", "utf-8-sig": "utf-8", "euc_kr": "cp949"}
# These would claim many Western files, so they are used only when asked for.
_NOT_SOUGHT = {"cp949", "cp950", "mac-roman"}
_STRETCH = re.compile(rb"(?s).{1,65536}[^\r\n]*")
_NUMBER = re.compile(rb"(?<![\x80-\xff])[0-9.]+")  # after a high byte it may be half a character


def to_utf8(data: bytes, encoding: str | None) -> tuple[bytes, str]:
    """The text without its byte-order mark, and the encoding that it had."""
    encoding = encoding or _detect(data)
    if encoding == "utf-8" and data.isascii():
        return data, encoding
    try:
        return data.decode(encoding).removeprefix("\ufeff").encode(), encoding
    except (ValueError, LookupError) as error:
        raise InputError(
            f"The file cannot be read as {ENCODINGS.get(encoding, encoding)} text. "
            "Choose another encoding, or save it as CSV UTF-8."
        ) from error


def _detect(data: bytes) -> str:
    import chardet

    sought = [name for name in [*ENCODINGS, *_SOUGHT_AS] if name not in _NOT_SOUGHT]
    found = chardet.detect(_evidence(data), include_encodings=sought, compat_names=False)
    if found["encoding"] is None:
        raise InputError("This file is not a table in a known format. Save it as CSV or xlsx.")
    return _SOUGHT_AS.get(found["encoding"], found["encoding"])


def _evidence(data: bytes) -> bytes:
    """The lines that tell encodings apart, wherever they are. Numbers would drown them.

    An ASCII file has none, and for no text chardet answers UTF-8 without loading its models.
    """
    if b"\0" in data[:1000]:
        return data  # UTF-16 cannot be cut into lines byte by byte
    stretches = filterfalse(bytes.isascii, (stretch[0] for stretch in _STRETCH.finditer(data)))
    lines = filterfalse(bytes.isascii, b"".join(islice(stretches, 4)).splitlines(keepends=True))
    return b"".join(dict.fromkeys(_NUMBER.sub(b"", line) for line in lines))
