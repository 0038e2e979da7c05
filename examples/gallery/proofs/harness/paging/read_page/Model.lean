-- Mirrors src/harness/paging.py::read_page
-- Translated by `pytest --reprove`, which keeps it current unless you edit it (d1dc3e87).

import harness.paging.read_page.Spec

namespace harness.paging.read_page

def model : Sig := fun lines offset size =>
  if offset < 0 ∨ size < 1 then
    .error .ValueError
  else
    let end' : Int := offset + size
    .ok { lines := Py.slice lines offset end', next_offset := (if end' < Py.len lines then some end' else none : Option Int) }

end harness.paging.read_page
