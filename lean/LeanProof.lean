import LeanProof.Types
import LeanProof.Decidable
