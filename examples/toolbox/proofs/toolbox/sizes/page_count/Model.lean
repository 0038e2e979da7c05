-- Mirrors src/toolbox/sizes.py::page_count

import toolbox.sizes.page_count.Spec

namespace toolbox.sizes.page_count

def model : Sig := fun items perPage =>
  if perPage < 1 then .error .ValueError else .ok (-((-items).fdiv perPage))

end toolbox.sizes.page_count
