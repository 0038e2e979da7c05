import planted.conversations.ConversationIndex.Model

namespace planted.conversations.ConversationIndex

theorem bug_none_lost : ¬ Claim.none_lost model := by
  intro claim
  exact absurd (claim "" "a" [1]) (by decide +kernel)

end planted.conversations.ConversationIndex
