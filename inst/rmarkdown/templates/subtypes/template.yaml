name: Molecular subtypes
description: >
  Consensus subtypes, their significance, markers and survival, with a paragraph of methods.
create_dir: false
