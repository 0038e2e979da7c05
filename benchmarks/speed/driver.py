"""The Lean text of the baseline's executable, from the type of each model."""

from pytest_leanproof.checker.names import dotted, identifier, string_literal


def module_of(function, file):
    return dotted([*function.name.split("."), file])


def _codec(verb, shape):
    """The term that reads or writes a value of this shape."""
    match shape:
        case ["Declared", name]:
            return f"{name}.{verb}Json"
        case [head, *parts]:
            return f"({' '.join([verb + head, *(_codec(verb, part) for part in parts)])})"
    return verb + shape.replace(".", "")


def _applied(head, shapes, first):
    fields = (f"(← readAt {_codec('read', s)} {at} json)" for at, s in enumerate(shapes, first))
    return f"return {' '.join([head, *fields])}"


def _reader(name, constructors):
    yield f"partial def {name}.readJson (json : Json) : Except String {name} := do"
    yield "  match ← readAt readNat 0 json with"
    for tag, (constructor, fields) in enumerate(constructors):
        built = _applied(f"{name}.{identifier(constructor)}", [shape for _, shape in fields], 1)
        yield f"  | {tag} => {built}"
    yield '  | _ => throw "no such constructor"'


def _writer(name, constructors):
    yield f"partial def {name}.writeJson : {name} → Json"
    for tag, (constructor, fields) in enumerate(constructors):
        names = "".join(f" x{at}" for at in range(len(fields)))
        written = "".join(f", {_codec('write', s)} x{at}" for at, (_, s) in enumerate(fields))
        yield f"  | .{identifier(constructor)}{names} => .arr #[writeNat {tag}{written}]"


def _crossing(shapes, declared):
    """The declared types within these shapes. Those of claims' inputs need no codec."""
    found, pending = {}, list(shapes)
    while pending:
        match pending.pop():
            case ["Declared", name] if name not in found:
                found[name] = declared[name]
                pending += [shape for _, fields in declared[name] for _, shape in fields]
            case [head, *parts] if head != "Declared":
                pending += parts
    return found


def driver(functions):
    lines = ["import Wire", *(f"import {module_of(each, 'Model')}" for each in functions)]
    lines.append("open Lean Wire")
    written = set()
    for number, function in enumerate(functions):
        parameters, result = function.loaded.signature
        for codec, shapes in ((_reader, parameters), (_writer, [result])):
            types = _crossing(shapes, function.loaded.declared)
            if fresh := [name for name in types if (codec, name) not in written]:
                written.update((codec, name) for name in fresh)
                lines += ["mutual", *(line for n in fresh for line in codec(n, types[n])), "end"]
        call = _applied(
            f"{_codec('write', result)} <| {module_of(function, 'model')}", parameters, 0
        )
        lines.append(f"def call{number} (json : Json) : Except String Json := do {call}")
    lines += [
        "def main : IO Unit := serve fun json => do",
        "  match ← readAt readString 0 json with",
    ]
    lines += (
        f"  | {string_literal(each.name)} => readAt call{number} 1 json"
        for number, each in enumerate(functions)
    )
    return "\n".join([*lines, '  | _ => throw "no such function"', ""])


def axioms(functions):
    lines = [f"import {module_of(each, 'Proofs')}" for each in functions]
    lines += (
        f"#print axioms {module_of(each, name)}" for each in functions for name in each.theorems
    )
    return "\n".join([*lines, ""])
