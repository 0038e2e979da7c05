"""An edit to the shop's `clamp` that only an agent can follow, and the Lean that follows it."""

from projects import CLAMP, MONEY, lean_files

# Reflection keeps the translator away, so that the ladder reaches the agent.
NEW_BODY = "return getattr(builtins, 'min')(hi, max(x, lo))"
NEW_MODEL = "def model : Sig := fun x lo hi => .ok (min hi (max x lo))"
PROOF = "theorem in_range : Claim.in_range model := by\n  intro x lo hi h\n  {}"
GOOD, BAD = "exact ⟨_, rfl, by omega, by omega⟩", "exact ⟨_, rfl, by omega, by assumption⟩"


def change_clamp(shop, body=NEW_BODY):
    shop.edit(MONEY, "return max(lo, min(x, hi))", body)
    shop.edit(MONEY, "from pytest_leanproof", "import builtins\nfrom pytest_leanproof")


def model_file(body=NEW_MODEL):
    return lean_files(CLAMP, spec="", model=body, proofs="")["Model"]


def proofs_file(body):
    return lean_files(CLAMP, spec="", model="", proofs=body)["Proofs"]


def reprove(project, server, *arguments, env=None):
    environment = {**agent_environment(project, server), **(env or {})}
    return project.pytest("--reprove", *arguments, env=environment, cases=300)


def agent_environment(project, server):
    return {**server.environment, "CLAUDE_CONFIG_DIR": str(project.root.parent / "claude")}
