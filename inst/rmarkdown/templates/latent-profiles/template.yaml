name: Latent profile analysis
description: >
  The fit table, profiles and outcomes of a mixture, with a paragraph of methods.
create_dir: false
