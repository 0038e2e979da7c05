-- Mirrors src/harness/tokens.py::reply_allowance
-- Translated by `pytest --reprove`, which keeps it current unless you edit it (c89c5c1d).

import harness.tokens.reply_allowance.Spec

namespace harness.tokens.reply_allowance

def model : Sig := fun window prompt wanted =>
  let allowance : Int := min wanted (window - prompt)
  .ok (if allowance > 0 then some allowance else none : Option Int)

end harness.tokens.reply_allowance
