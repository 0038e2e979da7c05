"""f-strings, `str`, `repr`, `format`, `str.format` and `%`."""

import ast
import re
import string
import unicodedata
from collections.abc import Mapping, Sequence

from pytest_leanproof.checker.names import string_literal
from pytest_leanproof.reprove.translate import kinds
from pytest_leanproof.reprove.translate.context import EXPRESSIONS, Context
from pytest_leanproof.reprove.translate.folding import fold
from pytest_leanproof.reprove.translate.kinds import BOOL, INT, STR
from pytest_leanproof.reprove.translate.literals import kind_of, parts_of, static, term_of
from pytest_leanproof.reprove.translate.narrowing import by_cases, integer, is_none, is_union, known
from pytest_leanproof.reprove.translate.records import by_member
from pytest_leanproof.reprove.translate.refusal import Declined
from pytest_leanproof.reprove.translate.tree import Unmodelled
from pytest_leanproof.reprove.translate.values import ATOM, SUM, Static, Term, Value

_UNICODE = ("14.0", "15.0", "15.1", "16.0", "17.0")
_SPECIFICATION = re.compile(
    r"(?:(?P<fill>.)?(?P<align>[<>=^]))?(?P<sign>[-+ ])?(?P<prefix>#)?(?P<zero>0)?"
    r"(?P<width>[0-9]+|\{\})?(?P<group>[,_])?(?:\.(?P<precision>[0-9]+))?(?P<type>[bdoxXsf])?",
    re.DOTALL,
)
_PERCENT = re.compile(
    r"%(?P<flags>[-+ 0#]*)(?P<width>[0-9]*)(?P<places>\.[0-9]+(?=f))?(?P<type>.?)", re.DOTALL
)
_BASES = {"b": 2, "o": 8, "x": 16, "X": 16}


def unicode_version() -> str:
    """Of the running Python, as the library names it."""
    version = unicodedata.unidata_version.rpartition(".")[0]
    if version not in _UNICODE:
        raise Declined(f"the character tables of Unicode {version}, which the library lacks")
    return f".v{version.replace('.', '_')}"


def joined(pieces: Sequence[Value]) -> Value:
    merged: list[Value] = []
    for piece in pieces:
        if isinstance(piece, Static) and merged and isinstance(merged[-1], Static):
            merged[-1] = static(merged[-1].value + piece.value)
        elif piece != static(""):
            merged.append(piece)
    if len(merged) < 2:
        return merged[0] if merged else static("")
    return Term(" ++ ".join(term_of(piece).at(SUM + 1) for piece in merged), STR, SUM)


def to_text(cx: Context, value: Value, *, as_repr: bool = False) -> Value:
    """`str(value)` or `repr(value)`."""
    if is_union(value):
        return by_cases(cx, value, lambda case: to_text(cx, case, as_repr=as_repr))
    if is_none(value):
        return static("None")
    kind, convert = kind_of(value), repr if as_repr else str
    if kind.name in ("int", "bool", "float", "str", "bytes") and (
        (folded := fold(cx, convert, [value])) is not None
    ):
        return folded
    term = term_of(value)
    if kind == INT:
        return Term(f"Py.str {term.argument}", STR)
    if kind == BOOL:
        return Term(f'(if {term.code} then "True" else "False")', STR, ATOM)
    if kind.name == "str":
        return Term(f"Py.Str.repr {unicode_version()} {term.argument}", STR) if as_repr else value
    if kind.name == "enum":
        return by_member(cx, term, convert.__name__, convert)
    raise Declined(f"{convert.__name__}() of {kind}")


def formatted(cx: Context, value: Value, specification: str, width: Value | None = None) -> Value:
    """`format(value, specification)`. A `width` that is not constant stands there as `{}`."""
    if is_union(value):
        return by_cases(cx, value, lambda case: formatted(cx, case, specification, width))
    if is_none(value) and specification:
        cx.throw(TypeError)
    kind = kind_of(value)
    if kind.name == "enum" and width is None:
        return by_member(cx, term_of(value), "format", lambda member: format(member, specification))
    if not specification:
        return to_text(cx, value)
    if width is None and (folded := fold(cx, format, [value, static(specification)])) is not None:
        return folded
    parts = _SPECIFICATION.fullmatch(specification)
    if parts is None or (parts["width"] == "{}") != (width is not None):
        raise Declined(f"the format {specification!r}")
    size = parts["width"] or "0"
    if width is not None:
        if kind_of(width) != INT:
            raise Declined(f"a width of type {kind_of(width)}")
        size = term_of(width).argument
        # A negative width reads as a sign, which a guess must not be made about.
        size = cx.bind(f"Py.formatWidth {size}", INT, Unmodelled).code
    is_numeric = parts["align"] == "=" or any(parts[name] for name in ("sign", "prefix", "group"))
    if kind.name == "str" and parts["type"] in (None, "s") and not is_numeric:
        text = term_of(value).argument
        cut = f"(Py.sliceTo {text} {parts['precision']})" if parts["precision"] else text
        return _aligned(Term(cut, STR, ATOM), parts, size, "<")
    is_fixed = parts["type"] == "f" and not (parts["zero"] or parts["sign"] or parts["prefix"])
    if kind in (INT, kinds.FLOAT) and is_fixed and parts["align"] != "=":
        number = (
            term_of(value)
            if kind != INT
            else cx.bind(f"Py.Float.ofInt {term_of(value).argument}", kinds.FLOAT, OverflowError)
        )
        mark = f" (some '{parts['group']}')" if parts["group"] else ""
        code = f"Py.Float.fixed {number.argument} {int(parts['precision'] or 6)}{mark}"
        return _aligned(Term(code, STR), parts, size, ">")
    if kind in (INT, BOOL) and not parts["precision"] and parts["type"] not in ("s", "f"):
        return _number(cx, cx.reusable(integer(cx, value)), parts, size)
    raise Declined(f"the format {specification!r} on {kind}")


def _aligned(text: Term, parts: re.Match[str], width: str, default: str) -> Term:
    if width == "0":
        return text
    function = {"<": "ljust", ">": "rjust", "^": "centerLeft"}[parts["align"] or default]
    fill = string_literal(parts["fill"] or ("0" if parts["zero"] else " "))
    return Term(f"Py.{function} {text.argument} {width} {fill}", STR)


def _number(cx: Context, number: Term, parts: re.Match[str], width: str) -> Value:
    letter, group = parts["type"] or "d", parts["group"]
    align = parts["align"] or ("=" if parts["zero"] else ">")
    fill = parts["fill"] or ("0" if parts["zero"] else " ")
    if group and ((align == "=" and fill == "0") or (group == "," and letter != "d")):
        raise Declined(f"the format {parts[0]!r}")
    base = f" {_BASES[letter]}" if letter in _BASES else ""
    digits = Term(f"Py.digits {number.argument}{base}", STR)
    if letter == "X":
        digits = Term(f"Py.Str.upper {unicode_version()} {digits.argument}", STR)
    if group:
        digits = Term(f"Py.grouped {digits.argument} '{group}' {4 if base else 3}", STR)
    plus = string_literal((parts["sign"] or "").strip("-"))
    sign = Term(f'(if {number.typed} < 0 then "-" else {plus})', STR, ATOM)
    head = term_of(joined([sign, static(f"0{letter}" if parts["prefix"] and base else "")]))
    if align == "=":
        padded = (
            f"Py.rjust {digits.argument} ({width} - Py.len {head.argument}) {string_literal(fill)}"
        )
        return joined([head, Term(padded, STR)])
    is_plain = not (base or group or parts["sign"])
    text = to_text(cx, number) if is_plain else joined([head, digits])
    return _aligned(term_of(text), parts, width, ">")


def _converted(cx: Context, value: Value, conversion: str | None) -> Value:
    if conversion not in (None, "s", "r"):
        raise Declined(f"the conversion !{conversion}")
    return to_text(cx, value, as_repr=conversion == "r") if conversion else value


@EXPRESSIONS(ast.JoinedStr)
def _f_string(cx: Context, node: ast.JoinedStr) -> Value:
    return joined([cx.eval(part) for part in node.values])


@EXPRESSIONS(ast.FormattedValue)
def _field(cx: Context, node: ast.FormattedValue) -> Value:
    value = _converted(
        cx, cx.eval(node.value), chr(node.conversion) if node.conversion > 0 else None
    )
    specification, width = "", None
    for part in node.format_spec.values if isinstance(node.format_spec, ast.JoinedStr) else ():
        is_bare = (
            isinstance(part, ast.FormattedValue) and part.conversion < 0 and not part.format_spec
        )
        piece = cx.eval(part.value if isinstance(part, ast.FormattedValue) and is_bare else part)
        if isinstance(piece, Static) or width is not None:
            specification += str(known(piece, "a format"))
        else:
            specification, width = specification + "{}", piece
    return formatted(cx, value, specification, width)


def brace_format(
    cx: Context, template: str, arguments: Sequence[Value], keywords: Mapping[str, Value]
) -> Value:
    try:
        fields = list(string.Formatter().parse(template))
    except ValueError:
        cx.throw(ValueError)
    names = [name for _, name, _, _ in fields if name is not None]
    if "" in names and any(name.isdigit() for name in names):
        raise Declined("a format that mixes numbered and automatic fields")
    given = {**{str(at): each for at, each in enumerate(arguments)}, **keywords}
    pieces: list[Value] = []
    automatic = 0
    for text, name, specification, conversion in fields:
        pieces.append(static(text))
        if name is not None:
            key, automatic = (name, automatic) if name else (str(automatic), automatic + 1)
            if key not in given or "{" in (specification or ""):
                raise Declined(f"the format field {{{name}}}")
            pieces.append(
                formatted(cx, _converted(cx, given[key], conversion), specification or "")
            )
    return joined(pieces)


def percent_format(cx: Context, template: str, argument: Value) -> Value:
    values = parts_of(argument)
    if values is None:
        if any(
            kinds.family(each) in (tuple, "dict") for each in kinds.alternatives(kind_of(argument))
        ):
            raise Declined(f"% with {kind_of(argument)}")
        values = [argument]
    pieces: list[Value] = []
    end = 0
    for field in _PERCENT.finditer(template):
        pieces.append(static(template[end : field.start()]))
        end, flags, letter = field.end(), field["flags"], field["type"]
        if field[0] == "%%":
            pieces.append(static("%"))
        elif not values or letter not in set("srdixXof"):
            raise Declined(f"the format {field[0]!r} with these arguments")
        elif letter in "sr":
            align = ("<" if "-" in flags else ">") + field["width"] if field["width"] else ""
            pieces.append(formatted(cx, _converted(cx, values.pop(0), letter), align))
        else:
            sign = "+" if "+" in flags else " " * (" " in flags)
            style = sign + "#" * ("#" in flags) + "0" * ("0" in flags and "-" not in flags)
            specification = (
                "<" * ("-" in flags)
                + style
                + field["width"]
                + (field["places"] or "")
                + letter.replace("i", "d")
            )
            number = values.pop(0) if letter == "f" else integer(cx, values.pop(0))
            pieces.append(formatted(cx, number, specification))
    if values:
        raise Declined("% with more arguments than fields")
    return joined([*pieces, static(template[end:])])
