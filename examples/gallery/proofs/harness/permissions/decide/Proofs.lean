import harness.permissions.decide.Model

namespace harness.permissions.decide

/-- The result is that of the strictest rule for the tool, or `ASK` if there is none. -/
theorem model_spec (rules : List Rule) (tool : String) :
    ∃ result, model rules tool = .ok result ∧
      (∀ rule ∈ rules, rule.tool = tool →
        Code.Decision_value result ≤ Code.Decision_value rule.decision) ∧
      (⟨tool, result⟩ ∈ rules ∨ result = .ASK ∧ ∀ rule ∈ rules, rule.tool ≠ tool) := by
  refine ⟨_, rfl, ?_⟩
  generalize least : Py.minBy (fun x => Code.Decision_value x) _ = found
  cases found with
  | none => simp_all
  | some decision =>
    obtain ⟨⟨_, _⟩, named, rfl⟩ := List.mem_map.mp (Py.minBy_mem _ _ (.inl least))
    refine ⟨fun rule given same => Py.minBy_least least ?_, .inl (by grind)⟩
    exact List.mem_map_of_mem (by simp [given, same])

/-- No two decisions are equally strict. -/
theorem value_injective {a b : Decision} : Code.Decision_value a = Code.Decision_value b → a = b := by
  cases a <;> cases b <;> decide

/-- No rule for the tool is stricter than the result. -/
theorem strictest_rule_wins : Claim.strictest_rule_wins model := fun rules tool =>
  have ⟨result, returns, strictest, _⟩ := model_spec rules tool
  ⟨result, returns, strictest⟩

/-- The result comes from a rule for the tool, or is `ASK` if there is none. -/
theorem asks_unless_a_rule_decides : Claim.asks_unless_a_rule_decides model := fun rules tool =>
  have ⟨result, returns, _, origin⟩ := model_spec rules tool
  ⟨result, returns, origin⟩

/-- Two lists of rules may be joined either way round. -/
theorem order_is_irrelevant : Claim.order_is_irrelevant model := by
  intro first second tool
  obtain ⟨a, one, a_least, a_origin⟩ := model_spec (first ++ second) tool
  obtain ⟨b, other, b_least, b_origin⟩ := model_spec (second ++ first) tool
  refine ⟨a, one, b, other, ?_⟩
  simp only [List.perm_append_comm.mem_iff (l₁ := second ++ first)] at b_least b_origin
  rcases a_origin with a_rule | ⟨rfl, a_none⟩ <;> rcases b_origin with b_rule | ⟨rfl, b_none⟩
  · exact value_injective (Int.le_antisymm (a_least _ b_rule rfl) (b_least _ a_rule rfl))
  · exact absurd rfl (b_none _ a_rule)
  · exact absurd rfl (a_none _ b_rule)
  · rfl

end harness.permissions.decide
