"""`leanproof scan --propose` and `leanproof triage`."""

import json

from stand_in import DONE, StandIn, read, write

CODE = '''
def fee(amount: int) -> int:
    """Small orders are free."""
    return min(amount // 10, 50)

def checkout(cart):
    return fee(cart.total - cart.voucher)
'''


def answer(data):
    return write("answer.json", json.dumps(data))


def test_proposed_claims_are_checked_for_form_and_marked_as_the_agents(project):
    project.write("shop.py", CODE)
    claim = {"name": "free", "condition": "result == 0", "assuming": "0 <= amount < 10"}
    claim |= {"why": "The docstring\nsays so\x1b."}
    script = [
        read("answer.json", "callers.txt"),
        [write("function.py", ""), answer([claim | {"condition": "open('x')"}])],
        DONE,
        answer([claim]),
        DONE,
    ]
    before = project.snapshot()
    with StandIn(*script) as stand_in:
        run = project.leanproof("scan", "--top=1", "--propose", env=stand_in.environment)
    assert run.code == 0, run.out
    assert "amount: int, result: int" in stand_in.told()[0]
    assert '"condition" cannot name open' in stand_in.told()[1]
    assert "cart.total - cart.voucher" in "".join(stand_in.results())
    assert "function.py is read-only" in "".join(stand_in.results())
    proposal = run.out.partition("The agent proposes this, which nothing has checked")[2]
    assert "# The agent: The docstring says so ." in proposal
    assert "assuming=lambda amount: 0 <= amount < 10" in proposal
    assert project.snapshot() == before
    assert "the agent is `none`" in project.leanproof("scan", "--propose").out


def test_an_opinion_on_a_finding_must_name_a_real_call(project):
    project.module("shop.py", '@proves("not_negative", lambda result: result >= 0)' + CODE)
    opinion = {"reached": "yes", "call_site": "shop.py:8", "why": "A voucher can exceed the total."}
    wrong = answer(opinion | {"call_site": "made_up.py:1"})
    with StandIn(read("answer.json"), wrong, DONE, answer(opinion), DONE) as stand_in:
        run = project.leanproof("triage", "--cases=100", env=stand_in.environment)
    assert "fee(amount=-1) returned -1" in stand_in.told()[0], run.out
    assert "made_up.py:1 is not among the calls: shop.py:8" in stand_in.told()[1]
    assert (
        "The agent's opinion, which nothing has checked and which changes no verdict: real callers "
        "can reach this input, at shop.py:8.\n  A voucher can exceed the total."
    ) in run.out
