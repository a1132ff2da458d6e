"""Single quotes, backslash escapes and quoted lines, rewritten as standard CSV.

A CSV parser takes one quote character and one escape for every cell. Told of these, it would let
't Hooft swallow the cells after it, and take the backslash out of C:\\data.
"""

import re
from collections import Counter

from boundarylab.data.splitting import lines_of, split_leniently

_DOUBLED = rb'"(?:[^"]++|"")*+"'
_ESCAPED = rb'"(?:[^"\\]++|\\.|"")*+"'
_QUOTED_LINE = re.compile(rb'(?<![^\r\n])"((?:[^"\r\n]++|"")*+)"(?![^\r\n])')


def standardized(data: bytes, separator: str) -> tuple[bytes, list[str]]:
    """The text in standard quoting, line for line, and a note if single quotes were taken off."""
    data = _without_line_quotes(data, separator)
    requoted = _without_single_quotes(data, separator)
    notes = []
    if requoted != data:
        notes.append(
            "Single quotes (') around whole cells were taken off. If they belong to the text, "
            "put double quotes around those cells."
        )
    return _without_escapes(requoted, separator), notes


def _without_line_quotes(data: bytes, separator: str) -> bytes:
    """A spreadsheet that opened a file as one column saves each line as one quoted cell."""
    header = _QUOTED_LINE.match(data)
    names = rb"%b\"*[A-Za-z]" % re.escape(separator.encode())
    if not header or separator == " " or not re.search(names, header[1]):
        return data
    if _QUOTED_LINE.sub(b"", data).strip():
        return data
    return _QUOTED_LINE.sub(lambda line: line[1].replace(b'""', b'"'), data)


def _without_single_quotes(data: bytes, separator: str) -> bytes:
    mark = re.escape(separator.encode())
    opens, closes = rb"'(?<![^%b\s]')" % mark, rb"'(?![^%b\s])" % mark
    if b"'" not in data or not (re.search(opens, data) and re.search(closes, data)):
        return data
    escape = rb"|\\[\\'\"]" if b"\\'" in data or b'\\"' in data else b""

    def requote(cell: re.Match[bytes]) -> bytes:
        if not cell[1].startswith(b"'"):
            return cell[0]
        return _in_quotes(re.sub(b"''" + escape, lambda m: m[0][1:], cell[1][1:-1]))

    def reading(barred: bytes) -> bytes:
        # Never one that could open a cell, or each unclosed quote would search the whole file.
        apostrophe = rb"(?<![%b\s'])'(?!%b)" % (mark, _cell_end(separator))
        single = rb"'(?:[^'\\%b]++|\\['\\]?|''|%b)*+'|'[^'%b]*+'" % (barred, apostrophe, barred)
        return _cells(b"|".join([single, _ESCAPED, _DOUBLED]), separator).sub(requote, data)

    # In 't Hooft,5' the marks enclose nothing. Only the widths of the rows can tell.
    readings = dict.fromkeys(map(reading, (rb"\r\n", rb"\r\n" + mark, b"")))
    if len(readings) == 1:
        return next(iter(readings))
    return max(readings, key=lambda text: _evenness(text, separator))


def _without_escapes(data: bytes, separator: str) -> bytes:
    """A backslash escapes if that accounts for more quotes. In "C:\\data\\" it does not."""
    if b"\\" not in data or b'\\"' not in data:
        return data
    mark = re.escape(separator.encode())
    bare = rb'[^"\\\r\n%b]*+(?:\\[^\r\n][^"\\\r\n%b]*+)++' % (mark, mark)
    escaped = _cells(rb"%b|%b" % (_ESCAPED, bare), separator)
    if escaped.sub(b"", data).count(b'"') >= _cells(_DOUBLED, separator).sub(b"", data).count(b'"'):
        return data

    def requote(cell: re.Match[bytes]) -> bytes:
        text = cell[1][1:-1] if cell[1].startswith(b'"') else cell[1]
        return _in_quotes(re.sub(rb'""|\\[\\"\'%b]' % mark, lambda m: m[0][1:], text))

    return escaped.sub(requote, data)


def _cells(content: bytes, separator: str) -> re.Pattern[bytes]:
    """Matches whole cells with this content, which is group 1."""
    ends, padding = _layout(separator)
    return re.compile(rb"(?s)(?<![^%b])%b(%b)%b" % (ends, padding, content, _cell_end(separator)))


def _cell_end(separator: str) -> bytes:
    ends, padding = _layout(separator)
    return rb"%b(?![^%b])" % (padding, ends)


def _layout(separator: str) -> tuple[bytes, bytes]:
    """The characters that end a cell, and the pattern of what may pad it."""
    if separator == " ":
        return rb"\s", b""
    return re.escape(separator.encode()) + rb"\r\n", b" *+"


def _in_quotes(text: bytes) -> bytes:
    return b'"' + text.replace(b'"', b'""') + b'"'


def _evenness(data: bytes, separator: str) -> tuple[int, int]:
    """Higher for more rows of the commonest width, and then for fewer of other widths."""
    lines = lines_of(data, separator)
    widths = Counter(len(row) for row in split_leniently(lines, separator) if row)
    return max(widths.values(), default=0), -widths.total()
