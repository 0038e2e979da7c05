"""The structure `State`, which is learnt from what the constructor and the methods leave."""

import dataclasses
from collections import Counter

from pytest_leanproof.checker.names import KEYWORDS
from pytest_leanproof.differential.signature import Signature
from pytest_leanproof.differential.types.records import RecordType
from pytest_leanproof.reprove.translate import kinds
from pytest_leanproof.reprove.translate.context import Context
from pytest_leanproof.reprove.translate.kinds import Kind
from pytest_leanproof.reprove.translate.literals import coerce, is_data, kind_of
from pytest_leanproof.reprove.translate.merging import is_changed
from pytest_leanproof.reprove.translate.objects import attribute_key, is_attribute
from pytest_leanproof.reprove.translate.refusal import Declined
from pytest_leanproof.reprove.translate.sharing import NEW, UNTRACKED, Sharing
from pytest_leanproof.reprove.translate.text import is_short, plain_name
from pytest_leanproof.reprove.translate.values import (
    ATOM,
    Env,
    Static,
    Term,
    Unusable,
    Value,
    describe,
    sharing_of,
)

NOW = "the now"
_TAKEN = KEYWORDS | {"mk", "rec", "recOn", "casesOn", "noConfusion", "ctorIdx"}


def state_name(signature: Signature) -> str:
    name, taken = "State", [each.name for each in signature.declared()]
    while name in taken:
        name += "_"
    return name


@dataclasses.dataclass(frozen=True)
class Field:
    """`sharing` says what of it another attribute, or a constant, may hold too."""

    label: str
    kind: Kind
    sharing: Sharing = NEW
    changes: bool = False


class State:
    """`fixed` has the attributes that are no data and never change, such as a lock or a clock."""

    def __init__(self, signature: Signature) -> None:
        self.name = state_name(signature)
        self.kind = Kind("record", object, declared=RecordType(object, self.name))
        self.fields: dict[str, Field] = {}
        self.fixed: dict[str, Value] = {}

    def declaration(self) -> str:
        lines = (f"  {each.label} : {each.kind.lean()}" for each in self.fields.values())
        return "\n".join([f"structure {self.name} where", *lines])

    def add(self, name: str, value: Value) -> None:
        """An attribute that the constructor sets."""
        if isinstance(value, Static) and not is_data(value):
            self.fixed.setdefault(name, value)
        elif name not in self.fields:
            label = plain_name(name.split()[-1])
            while label in _TAKEN or any(each.label == label for each in self.fields.values()):
                label += "_"
            self.fields[name] = Field(label, kind_of(value))

    def widen(self, name: str, kind: Kind) -> bool:
        field = self.fields[name]
        is_numbers = {kinds.INT, kinds.FLOAT, kinds.NONE} >= {
            each for both in (field.kind, kind) for each in kinds.alternatives(both)
        }
        joined = kinds.union([field.kind, kind]) if is_numbers else kinds.join(field.kind, kind)
        self.fields[name] = dataclasses.replace(field, kind=joined or field.kind)
        return joined is not None

    def learn(self, env: Env, entry: Env) -> None:
        """Widen the fields so that they can hold what a call leaves in `env`."""
        values = {key[1]: value for key, value in env.items() if is_attribute(key)}
        holders = Counter(mark for value in values.values() for mark in sharing_of(value).marks)
        for name in dict.fromkeys([*self.fields, *self.fixed, *values]):
            value = values.get(name, Unusable(f"the attribute {name}, which is not always set"))
            if isinstance(value, Unusable):
                raise Declined(value.reason)
            if name not in self.fields:
                if name not in self.fixed:
                    raise Declined("a deque with a maxlen that the constructor does not make")
                if value != self.fixed[name]:
                    raise Declined(f"a change to {name}, which holds {describe(self.fixed[name])}")
                continue
            kind = kind_of(value)
            if any(each.is_view for each in kind.walk()):
                raise Declined(f"an iterator or a view that is kept in {name}")
            if not self.widen(name, kind):
                raise Declined(f"{name}, which can be {self.fields[name].kind} or {kind}")
            field, sharing = self.fields[name], sharing_of(value)
            own, inner = (
                frozenset(UNTRACKED for mark in marks if mark == UNTRACKED or holders[mark] > 1)
                for marks in (sharing.own, sharing.inner)
            )
            changes = bool(entry) and is_changed(value, entry[attribute_key(name)])
            self.fields[name] = dataclasses.replace(
                field,
                sharing=field.sharing | Sharing(own, own | inner),
                changes=field.changes or changes,
            )

    def opened(self, cx: Context, variable: str) -> Env:
        """The attributes of the object whose state is in `variable`."""
        env: Env = {attribute_key(name): value for name, value in self.fixed.items()}
        for name, field in self.fields.items():
            serial = next(cx.serial)
            marks = Sharing(frozenset({(serial, "own")}), frozenset({(serial, "inner")}))
            term = Term(f"{variable}.{field.label}", field.kind, ATOM)
            env[attribute_key(name)] = term.shared(marks | field.sharing)
        return env

    def closed(self, env: Env, entry: Env, variable: str = "") -> str:
        """The state in `env`, written as a change to that in `variable`."""
        parts = [
            f"{field.label} := {coerce(env[key], field.kind).code}"
            for name, field in self.fields.items()
            if is_changed(env[key := attribute_key(name)], entry.get(key))
        ]
        if variable and not parts:
            return variable
        head = f"{variable} with " * (len(parts) < len(self.fields))
        if is_short(line := f"{{ {head}{', '.join(parts)} }}"):
            return line
        lines = (part.replace("\n", "\n    ") for part in parts)
        return f"{{ {head}".rstrip() + "".join(f"\n    {each}" for each in lines) + " }"
