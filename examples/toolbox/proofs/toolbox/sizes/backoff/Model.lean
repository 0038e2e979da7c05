-- Mirrors src/toolbox/sizes.py::backoff

import toolbox.sizes.backoff.Spec

namespace toolbox.sizes.backoff

def factor (attempt : Int) : Nat := 2 ^ min attempt.toNat 32

def model : Sig := fun attempt base cap => .ok (min (base * factor attempt) cap)

end toolbox.sizes.backoff
