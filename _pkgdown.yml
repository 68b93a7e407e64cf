# docs/ holds the developers' pages, so the site is built elsewhere.
destination: build/site

template:
  bootstrap: 5

reference:
  - title: The whole analysis
    contents:
      - find_clusters
      - predict.steady_clusters
      - fit_auto
      - write_report
      - methods_paragraph
  - title: Prepare the data
    contents:
      - prepare_features
      - fit_pca
      - pairwise_distances
      - example_data
  - title: k-means, medoids and trees
    contents:
      - fit_kmeans
      - predict.steady_kmeans
      - fit_pam
      - fit_hclust
  - title: Neighbour graphs
    contents:
      - build_neighbour_graph
      - fit_leiden
      - fit_spectral
      - autoplot.steady_leiden
  - title: Mixtures and latent profiles
    contents:
      - fit_gmm
      - predict.steady_gmm
      - fit_table
      - extract_model
      - bootstrap_lrt
      - confint.steady_gmm
  - title: Latent classes
    contents:
      - fit_lca
      - predict.steady_lca
      - confint.steady_lca
  - title: Density
    contents:
      - fit_dbscan
      - fit_hdbscan
      - predict.steady_dbscan
      - knn_distances
      - tune_dbscan
  - title: Are the clusters real?
    contents:
      - choose_k
      - gap_statistic
      - bootstrap_stability
      - consensus_cluster
      - consensus_matrix
      - predict.steady_consensus
      - subsample_stability
      - test_consensus
      - test_split
      - bootstrap_branches
  - title: Score and compare
    contents:
      - silhouette_widths
      - cluster_quality
      - cophenetic_correlation
      - cluster_agreement
      - compare_clusterings
  - title: Use the clusters
    contents:
      - cluster_labels
      - cluster_table
      - relabel_clusters
      - describe_clusters
      - find_markers
      - segment_table
      - fit_membership_model
      - fit_outcome_model
      - tabulate_transitions
      - assign_clusters
      - tidiers
      - resampling_tidiers
      - augment.steady_kmeans
  - title: Plot
    contents:
      - starts_with("plot_")
      - cluster_colours
      - starts_with("autoplot")
  - title: Threads, progress and errors
    contents:
      - steadyclust-package
      - steadyclust-data
  - title: Adding a method
    contents:
      - define_method
      - mold_features
      - new_cluster_fit
      - predict_clusters

articles:
  - title: Start here
    navbar: ~
    contents:
      - steadyclust
      - cross-checking
  - title: From data to a paper
    navbar: From data to a paper
    contents:
      - latent-profiles
      - latent-classes
      - tumour-subtypes
      - single-cell
  - title: Teaching analyses, reproduced
    navbar: Teaching analyses
    contents:
      - wellbeing
      - tcga-brca
      - nci60
