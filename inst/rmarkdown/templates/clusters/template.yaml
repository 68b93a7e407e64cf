name: Cluster analysis
description: >
  Whether a table has groups, how many, how stable they are and what they are like,
  with a paragraph of methods.
create_dir: false
