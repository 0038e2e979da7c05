"""The methods of `str` and `bytes`, and conversions to them."""

import codecs
import os
from collections.abc import Callable

from pytest_leanproof.reprove.translate import kinds
from pytest_leanproof.reprove.translate.conditions import FALSE, connect, negation, relation, truthy
from pytest_leanproof.reprove.translate.context import FUNCTIONS, METHODS, Context
from pytest_leanproof.reprove.translate.folding import fold
from pytest_leanproof.reprove.translate.formatting import (
    brace_format,
    formatted,
    to_text,
    unicode_version,
)
from pytest_leanproof.reprove.translate.iteration import items_of
from pytest_leanproof.reprove.translate.kinds import BOOL, BYTES, INT, STR, Kind
from pytest_leanproof.reprove.translate.literals import coerce, kind_of, parts_of, static, term_of
from pytest_leanproof.reprove.translate.narrowing import (
    by_cases,
    expect,
    integer,
    is_none,
    is_union,
    known,
)
from pytest_leanproof.reprove.translate.refusal import Declined
from pytest_leanproof.reprove.translate.values import Lazy, Static, Term, Value, prop

Handler = Callable[..., Value]
_NONE, _EMPTY, _UTF8, _STRICT = static(None), static(""), static("utf-8"), static("strict")
_NARROW = {"ascii": 128, "iso8859-1": 256}


def _both(*names: str) -> Callable[[Handler], Handler]:
    return METHODS(*((kind, name) for kind in ("str", "bytes") for name in names))


def _own_kind(text: Value) -> Kind:
    return BYTES if kind_of(text) == BYTES else STR


def _applied(cx: Context, function: str, text: Value, *others: Value) -> str:
    """A library function on a string and others of its type."""
    rest = (expect(cx, each, _own_kind(text)).argument for each in others)
    return " ".join([f"Py.{function}", term_of(text).typed, *rest])


def _optional_integer(cx: Context, value: Value | None) -> str:
    return f" {integer(cx, value).argument}" if value else ""


def _strip(name: str) -> Handler:
    def strip(cx: Context, text: Value, these: Value = _NONE, /) -> Value:
        if is_union(these):
            return by_cases(cx, these, lambda case: strip(cx, text, case))
        code = (
            _applied(cx, name, text) if is_none(these) else _applied(cx, f"{name}Of", text, these)
        )
        return Term(code, _own_kind(text))

    return strip


def _separator(cx: Context, text: Value, separator: Value) -> Value:
    separator = (
        separator
        if isinstance(separator, Static)
        else cx.reusable(expect(cx, separator, _own_kind(text)))
    )
    if not kind_of(separator).single:
        cx.raise_if(negation(truthy(cx, separator)), ValueError)
    return separator


def _split(name: str, by_space: str) -> Handler:
    def split(
        cx: Context, text: Value, /, sep: Value = _NONE, maxsplit: Value | None = None
    ) -> Value:
        if is_union(sep):
            return by_cases(cx, sep, lambda case: split(cx, text, case, maxsplit))
        limit = _optional_integer(cx, maxsplit)
        if is_none(sep):
            return Term(_applied(cx, by_space, text) + limit, kinds.list_of(_own_kind(text)))
        code = _applied(cx, name, text, _separator(cx, text, sep))
        return Term(code + limit, kinds.list_of(_own_kind(text)))

    return split


def _partition(name: str) -> Handler:
    def partition(cx: Context, text: Value, sep: Value, /) -> Value:
        code = _applied(cx, name, text, _separator(cx, text, sep))
        return Term(code, kinds.tuple_of([_own_kind(text)] * 3))

    return partition


def _affix_test(function: str) -> Handler:
    def test(cx: Context, text: Value, affix: Value, start: Value | None = None, /) -> Value:
        if start is not None:
            if is_union(start) or is_none(start):
                raise Declined("a bound that may be None")
            first, whole = integer(cx, start).argument, term_of(text).typed
            rest = Term(f"Py.sliceFrom {whole} {first}", _own_kind(text))
            return connect([prop(f"{first} ≤ Py.len {whole}"), test(cx, rest, affix)], either=False)
        if (parts := parts_of(affix)) is not None:
            text = cx.reusable(text)
            return connect([test(cx, text, part) for part in parts], either=True)
        if kind_of(affix) == kinds.list_of(_own_kind(text), tuple):
            return Term(f"List.any {term_of(affix).typed} ({_applied(cx, function, text)})", BOOL)
        return Term(_applied(cx, function, text, affix), BOOL)

    return test


def _search(function: str, *, must_find: bool) -> Handler:
    def search(
        cx: Context, text: Value, part: Value, start: Value = _NONE, stop: Value = _NONE, /
    ) -> Value:
        if is_union(start) or is_union(stop):
            raise Declined("a bound that may be None")
        if is_none(start) and is_none(stop):
            code = _applied(cx, function, text, part)
        else:
            first = "0" if is_none(start) else integer(cx, start).argument
            last = f"({_applied(cx, 'len', text)})" if is_none(stop) else integer(cx, stop).argument
            code = f"{_applied(cx, f'within Py.{function}', text, part)} {first} {last}"
        return cx.bind(f"Py.found ({code})", INT, ValueError) if must_find else Term(code, INT)

    return search


def _remove(function: str) -> Handler:
    return lambda cx, text, affix, /: Term(_applied(cx, function, text, affix), _own_kind(text))


def _pad(function: str) -> Handler:
    def pad(cx: Context, text: Value, width: Value, fill: Value | None = None, /) -> Value:
        kind = _own_kind(text)
        fill = fill or static(b" " if kind == BYTES else " ")
        size, filler = integer(cx, width), expect(cx, fill, kind)
        if not (kind_of(fill).single or (isinstance(fill, Static) and len(fill.value) == 1)):
            cx.raise_if(relation(f"Py.len {filler.typed}", "≠", "1"), TypeError)
        return Term(f"{_applied(cx, function, text)} {size.argument} {filler.argument}", kind)

    return pad


def _by_table(name: str, result: Kind) -> Handler:
    """A method without arguments. On bytes it knows only ASCII."""

    def method(cx: Context, text: Value, /) -> Value:
        argument = term_of(text).argument
        if kind_of(text) == BYTES:
            if result == STR:
                return Term(f"Py.Bytes.{name} {argument}", BYTES)
            if name == "isascii":
                return Term(f"List.all {term_of(text).typed} (· < 128)", BOOL)
            argument = f"(Py.Bytes.asAscii {argument})"
        version = "" if name in ("isspace", "isascii") else f" {unicode_version()}"
        return Term(f"Py.Str.{name}{version} {argument}", result)

    return method


for _name in ("strip", "lstrip", "rstrip"):
    _both(_name)(_strip(_name))
for _name in ("partition", "rpartition"):
    _both(_name)(_partition(_name))
for _name in ("ljust", "rjust", "center"):
    _both(_name)(_pad(_name))
for _name in ("find", "rfind"):
    _both(_name)(_search(_name, must_find=False))
    _both(_name.replace("find", "index"))(_search(_name, must_find=True))
for _name in ("lower", "upper"):
    _both(_name)(_by_table(_name, STR))
for _name in ("casefold", "capitalize", "title", "swapcase"):
    METHODS["str", _name] = _by_table(_name, STR)
for _name in ("alpha", "digit", "alnum", "space", "ascii", "lower", "upper", "title"):
    _both(f"is{_name}")(_by_table(f"is{_name}", BOOL))
for _name in ("decimal", "numeric", "printable", "identifier"):
    METHODS["str", f"is{_name}"] = _by_table(f"is{_name}", BOOL)
_both("split")(_split("split", "words"))
_both("rsplit")(_split("rsplit", "rwords"))
_both("startswith")(_affix_test("startsWith"))
_both("endswith")(_affix_test("endsWith"))
_both("removeprefix")(_remove("removePrefix"))
_both("removesuffix")(_remove("removeSuffix"))


@_both("splitlines")
def _splitlines(cx: Context, text: Value, /, keepends: Value = FALSE) -> Value:
    keep = "" if keepends == FALSE else f" {term_of(truthy(cx, keepends)).argument}"
    return Term(_applied(cx, "splitlines", text) + keep, kinds.list_of(_own_kind(text)))


@_both("count")
def _count(cx: Context, text: Value, part: Value, /) -> Value:
    return Term(_applied(cx, "count", text, part), INT)


@_both("replace")
def _replace(
    cx: Context, text: Value, old: Value, new: Value, count: Value | None = None, /
) -> Value:
    return Term(
        _applied(cx, "replace", text, old, new) + _optional_integer(cx, count), _own_kind(text)
    )


@_both("join")
def _join(cx: Context, separator: Value, parts: Value, /) -> Value:
    kind = _own_kind(separator)
    items = items_of(cx, parts, drain=True)
    listed = coerce(items.retyped(kinds.list_of(items.kind.item)), kinds.list_of(kind))
    return Term(f"{_applied(cx, 'join', separator)} {listed.argument}", kind)


@METHODS(("str", "zfill"))
def _zfill(cx: Context, text: Value, width: Value, /) -> Value:
    return Term(f"{_applied(cx, 'Str.zfill', text)} {integer(cx, width).argument}", STR)


@METHODS(("str", "format"))
def _format_method(cx: Context, template: Value, /, *arguments: Value, **keywords: Value) -> Value:
    return brace_format(cx, str(known(template, "a format")), arguments, keywords)


@FUNCTIONS(str.maketrans)
def _maketrans(cx: Context, *arguments: Value) -> Value:
    table = fold(cx, lambda *each: tuple(str.maketrans(*each).items()), arguments)
    if not isinstance(table, Static):
        raise Declined("a translation table that is not a constant")
    return cx.constant(dict(table.value))


@METHODS(("str", "translate"))
def _translate(cx: Context, text: Value, table: Value, /) -> Value:
    entries = known(table, "a translation table")
    if type(entries) is not dict or not all(type(key) is int for key in entries):
        raise Declined("a translation table that is not a dict by code point")
    plain = {key: chr(new) if isinstance(new, int) else new or "" for key, new in entries.items()}
    replacements = coerce(static(plain), kinds.dict_of(INT, STR))
    return Term(f"{_applied(cx, 'Str.translate', text)} {replacements.argument}", STR)


def _codec(encoding: Value) -> str:
    try:
        return codecs.lookup(str(known(encoding, "an encoding"))).name
    except LookupError as error:
        raise Declined(str(error)) from error


def _handled(cx: Context, coded: str, kind: Kind, errors: Value) -> Term:
    error, mark = (UnicodeDecodeError, "'\\ufffd'") if kind == STR else (UnicodeEncodeError, "63")
    match known(errors, "an error handler"):
        case "strict":
            return cx.bind(f"Py.strictly ({coded}) .{error.__name__}", kind, error)
        case "ignore":
            return Term(f"Py.ignoring (σ := {kind.lean()}) ({coded})", kind)
        case "replace":
            return Term(f"Py.replacing (σ := {kind.lean()}) ({coded}) {mark}", kind)
        case other:
            raise Declined(f"the error handler {other!r}")


@METHODS(("str", "encode"))
def _encode(cx: Context, text: Value, /, encoding: Value = _UTF8, errors: Value = _STRICT) -> Value:
    codec, argument = _codec(encoding), expect(cx, text, STR).argument
    if codec in _NARROW:
        return _handled(cx, f"Py.encodeBelow {_NARROW[codec]} {argument}", BYTES, errors)
    if codec not in ("utf-8", "utf-16-le", "utf-16-be"):
        raise Declined(f"encoding to {codec}")
    return Term(f"Py.{codec.replace('-', '')} {argument}", BYTES)


@METHODS(("bytes", "decode"))
def _decode(cx: Context, data: Value, /, encoding: Value = _UTF8, errors: Value = _STRICT) -> Value:
    codec, argument = _codec(encoding), expect(cx, data, BYTES).argument
    if codec != "utf-8" and codec not in _NARROW:
        raise Declined(f"decoding from {codec}")
    function = "decodeUtf8" if codec == "utf-8" else f"decodeBelow {_NARROW[codec]}"
    return _handled(cx, f"Py.{function} {argument}", STR, errors)


@METHODS(("bytes", "hex"))
def _hex(cx: Context, data: Value, /) -> Value:
    return Term(f"Py.Bytes.hex {term_of(data).argument}", STR)


@FUNCTIONS(str)
def _str(
    cx: Context, value: Value = _EMPTY, encoding: Value | None = None, errors: Value = _STRICT, /
) -> Value:
    return _decode(cx, value, encoding, errors) if encoding else to_text(cx, value)


@FUNCTIONS(repr)
def _repr(cx: Context, value: Value, /) -> Value:
    return to_text(cx, value, as_repr=True)


@FUNCTIONS(format)
def _format(cx: Context, value: Value, specification: Value = _EMPTY, /) -> Value:
    return formatted(cx, value, str(known(specification, "a format")))


@FUNCTIONS(bytes)
def _bytes(cx: Context, value: Value | None = None, encoding: Value | None = None, /) -> Value:
    if value is None or (kind_of(value) == BYTES and not encoding):
        return value or static(b"")
    if encoding:
        return _encode(cx, value, encoding)
    if isinstance(value, Lazy) and value.raises != {ValueError}:
        raise Declined("bytes() of an iterator that can raise")
    items = items_of(cx, value, drain=True)
    numbers = coerce(items.retyped(kinds.list_of(items.kind.item)), kinds.list_of(INT))
    return cx.bind(f"Py.bytesOf {numbers.argument}", BYTES, ValueError)


@FUNCTIONS(os.fspath)
def _fspath(cx: Context, path: Value, /) -> Value:
    if kind_of(path).name not in ("str", "bytes"):
        raise Declined(f"os.fspath() of {kind_of(path)}")
    return path
