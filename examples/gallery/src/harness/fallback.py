"""Which model to turn to when one is overloaded or gone."""

from itertools import pairwise

from pytest_leanproof import proves


@proves("stops", lambda fallbacks, result: len(result) <= len(fallbacks) + 1)
@proves("never_repeats", lambda result: len(set(result)) == len(result))
@proves("starts_with_the_choice", lambda model, result: result[0] == model)
@proves(
    "follows_the_table",
    lambda fallbacks, result: all(fallbacks.get(one) == other for one, other in pairwise(result)),
)
@proves(
    "tries_everything",
    lambda fallbacks, result: all(fallbacks[one] in result for one in result if one in fallbacks),
)
def fallback_chain(model: str, fallbacks: dict[str, str]) -> list[str]:
    """The models to try, in order. The table is the user's, and may well hold a cycle."""
    chain, unused = [model], dict(fallbacks)
    while model in unused:
        model = unused.pop(model)
        if model not in chain:
            chain.append(model)
    return chain


@proves("never_repeats", lambda failed, result: result is None or result not in failed)
@proves(
    "gives_up_last",
    lambda chain, failed, result: (result is None) == all(model in failed for model in chain),
)
@proves(
    "takes_the_best_left",
    lambda chain, failed, result: (
        result is None or all(model in failed for model in chain[: chain.index(result)])
    ),
)
def next_model(chain: list[str], failed: set[str]) -> str | None:
    """The first model of the chain that has not failed in this turn, if there is one."""
    return next((model for model in chain if model not in failed), None)
