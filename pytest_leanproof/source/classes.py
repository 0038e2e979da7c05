"""What the source says of a class: the methods to call, and what its claims read."""

import ast
from collections.abc import Iterable

from pytest_leanproof.source.module import Function, dotted_parts

# Special methods beyond those of `object` that only make, copy or describe one.
_INCIDENTAL = (
    *("__post_init__", "__del__", "__bool__", "__getattr__", "__copy__", "__deepcopy__"),
    *("__replace__", "__getstate__", "__setstate__", "__annotate__", "__annotate_func__"),
)
# The names by which a claim gets a view of the object.
VIEWS = ("self", "before", "after", "one", "other")


def is_public(name: str) -> bool:
    """An operator such as `-=` is as public as any method, and may well change the state."""
    if name.startswith("__") and name.endswith("__"):
        return not (hasattr(object, name) or name in _INCIDENTAL)
    return not name.startswith("_")


def takes_self(node: Function) -> bool:
    marks = {name for each in node.decorator_list for name in dotted_parts(each)}
    return marks.isdisjoint(("staticmethod", "classmethod"))


def call_name(node: Function) -> str:
    """A property's setter has the name of its getter, but is another call."""
    is_setter = any(dotted_parts(each)[-1:] == ["setter"] for each in node.decorator_list)
    return f"set_{node.name}" if is_setter else node.name


def strings_in(node: ast.AST | None) -> list[str]:
    constants = (
        (each.value for each in ast.walk(node) if isinstance(each, ast.Constant)) if node else ()
    )
    return [each for each in constants if isinstance(each, str)]


def called_methods(node: ast.ClassDef, chosen: ast.expr | None) -> list[str]:
    """`chosen` is the argument `methods=`."""
    if chosen:
        return strings_in(chosen)
    methods = (each for each in node.body if isinstance(each, Function) and takes_self(each))
    return [each.name for each in methods if is_public(each.name)]


def names_read(conditions: Iterable[ast.AST]) -> set[str]:
    """The attributes, properties and methods of the object that these claims read."""
    found = set()
    for node in (each for condition in conditions for each in ast.walk(condition)):
        match node:
            case ast.Attribute(value, name) if _is_view(value):
                found.add(name)
            case ast.Call(ast.Name("len"), [value]) if _is_view(value):
                found.add("__len__")
    return found


def _is_view(node: ast.expr) -> bool:
    if isinstance(node, ast.Attribute):  # of an event, and not of the view or the history itself
        is_of_event = getattr(node.value, "id", "") not in (*VIEWS, "history")
        return is_of_event and node.attr in ("before", "after")
    return isinstance(node, ast.Name) and node.id in VIEWS
