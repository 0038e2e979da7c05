import toolbox.permissions.merge.Model

namespace toolbox.permissions.merge

theorem never_more : Claim.never_more model :=
  fun parent requested => ⟨_, rfl, by grind [Within]⟩

theorem nothing_withheld : Claim.nothing_withheld model :=
  fun parent requested other _ _ => ⟨_, rfl, by grind [Within]⟩

end toolbox.permissions.merge
