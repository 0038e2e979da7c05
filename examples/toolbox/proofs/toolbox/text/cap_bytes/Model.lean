-- Mirrors src/toolbox/text.py::cap_bytes

import toolbox.text.cap_bytes.Spec

namespace toolbox.text.cap_bytes

def keep (room : Int) : List Char → List Char
  | [] => []
  | c :: rest => if c.utf8Size ≤ room then c :: keep (room - c.utf8Size) rest else []

def model : Sig := fun text limit => .ok (String.ofList (keep limit text.toList))

end toolbox.text.cap_bytes
