"""Python's names and text, written so that Lean reads them as names and text."""

import re
from collections.abc import Iterable

_PLAIN = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")

# Words that Lean reserves. Escaping a name that needs none is harmless.
KEYWORDS = frozenset(
    """
    _ Prop Sort Type StateRefT abbrev add_decl_doc assert_not_exists assert_not_imported at
    attribute axiom binder_predicate break builtin_initialize by by_elab calc catch class
    coinductive coinductive_fixpoint continue dbg_trace decreasing_by def deriving do dsimproc elab
    elab_rules else end eval_prec eval_prio example exists export extends finally for forall from
    fun generalizing grind_pattern have haveI hiding idbg if import in include include_str
    inductive inductive_fixpoint inferInstanceAs infix infixl infixr initialize instance
    leading_parser let letI let_delayed let_expr let_fun let_tmp local macro macro_rules match
    match_expr matches max_prec meta mod_cast mut mutual namespace nat_lit no_index nofun nomatch
    noncomputable nonrec notation omit opaque open partial partial_fixpoint postfix prefix private
    protected public recommended_spelling renaming repeat return run_cmd run_elab run_meta scoped
    seal section set_option show show_term simproc sorry structure suffices syntax termination_by
    then theorem trailing_parser try unif_hint universe unless unsafe unseal until using variable
    where while with with_annotate_term without_expected_type
    """.split()  # noqa: SIM905 - a list literal would take a line a word
)


def identifier(name: str) -> str:
    """One part of a Lean name."""
    return name if _PLAIN.fullmatch(name) and name not in KEYWORDS else f"«{name}»"


def dotted(parts: Iterable[str]) -> str:
    return ".".join(map(identifier, parts))


def string_literal(text: str) -> str:
    def escaped(char: str) -> str:
        if char in '"\\':
            return "\\" + char
        return char if char.isprintable() or ord(char) > 0xFFFF else f"\\u{ord(char):04x}"

    return '"' + "".join(map(escaped, text)) + '"'


def comment_text(text: str) -> str:
    """`text` on one line, unable to open or close the comment that it is put in."""
    line = " ".join(text.split()).encode(errors="backslashreplace").decode()
    return re.sub(r"(?<=/)(?=-)|(?<=-)(?=/)", " ", line)
