# The title and the methods sentences of each result that is a test or a measure.

# Each entry has a `title`, and `describe(x)`, which returns sentences.
list_analysis_entries <- function() {
  new_entry <- function(title, describe) list(title = title, describe = describe)
  new_fixed_entry <- function(title, ...) new_entry(title, function(x) paste(...))
  list(
    steady_branches = new_entry("Branch support", describe_branch_method),
    steady_split_test = new_entry("Split test", describe_split_method),
    steady_consensus_test = new_entry("Consensus test", function(x) {
      c(describe_null_pac_method(x), describe_consensus_test(x))
    }),
    steady_bootstrap = new_entry("Bootstrap stability", function(x) {
      c(format_resampled_method(x), format_stability_method(x))
    }),
    steady_subsample = new_entry("Subsample stability", function(x) {
      c(format_resampled_method(x), paste0(
        "Stability at k = ", format_k_range(x$summary$k),
        " was measured as the agreement of the clusterings of ",
        format_count(x$reps, "pair"), " of subsamples."
      ), capture_caveats(x))
    }),
    steady_gap = new_entry("Gap statistic", function(x) {
      c(format_resampled_method(x), paste0(
        "The gap statistic (Tibshirani et al. 2001) was computed for k = ",
        format_k_range(x$summary$k), " from ", format_count(x$B, "uniform reference set"),
        ', and the rule "', x$rule, '" chose k = ', x$k, "."
      ), capture_caveats(x))
    }),
    steady_k_choice = new_entry("Number of clusters", function(x) {
      c(format_choice_method(x), x$reason)
    }),
    steady_lrt = new_entry("Likelihood-ratio tests", function(x) {
      c(paste0(
        "Each number of classes was tested against the next by the bootstrap likelihood-",
        "ratio test (McLachlan 1987), with ", format_count(nrow(x$boot), "sample"), "."
      ), capture_caveats(x))
    }),
    steady_pca = new_entry("Principal components", format_components_sentence),
    steady_assignment = new_entry("Assignment of new observations", function(x) {
      paste0(
        format_count(nrow(x), "new observation"), " were compared with the cluster",
        " centroids on ", format_count(length(attr(x, "overlap")$shared), "feature"),
        ", and ", format_integers(sum(!is.na(x$.cluster))),
        " were assigned to the nearest."
      )
    }),
    steady_silhouette = new_entry("Silhouette widths", function(x) {
      paste0(
        "The mean silhouette width (Rousseeuw 1987) was ",
        format_fixed(mean(x[, "sil_width"]), 2), "."
      )
    }),
    steady_agreement = new_entry("Agreement", function(x) {
      paste0(
        "Agreement was measured on ", format_count(x$n, "observation"),
        " by the adjusted Rand index (Hubert and Arabie 1985), which was ",
        format_fixed(x$ari, 2), "."
      )
    }),
    steady_comparison = new_fixed_entry(
      "Comparison of clusterings", "Clusterings were compared by their silhouette widths",
      "(Rousseeuw 1987) and adjusted Rand indices (Hubert and Arabie 1985)."
    ),
    steady_membership = new_fixed_entry(
      "Predictors of class membership", "Class membership was regressed on covariates by",
      "a three-step multinomial model that corrects for misclassification (Vermunt 2010)."
    ),
    steady_outcome_model = new_entry("Outcome model", function(x) {
      paste("The outcome was regressed on class and covariates,", switch(x$method,
        bch = "with weights that correct for misclassification (Bakk and Vermunt 2016).",
        ml = "by a likelihood that allows for misclassification (Vermunt 2010)."
      ))
    }),
    steady_transitions = new_fixed_entry(
      "Transitions", "Cluster labels were cross-tabulated between waves."
    ),
    steady_markers = new_fixed_entry(
      "Markers", "Features were ranked within each cluster by the area under the ROC",
      "curve against all other observations."
    ),
    steady_graph = new_fixed_entry(
      "Neighbour graph", "Observations were joined in a shared-neighbour graph with",
      "Jaccard weights."
    ),
    steady_fit_table = new_fixed_entry(
      "Model fit", "Mixture models were compared by information criteria and entropy."
    ),
    steady_knn_distances = new_fixed_entry(
      "Neighbour distances", "The radius of DBSCAN (Ester et al. 1996) was assessed from",
      "the sorted nearest-neighbour distances."
    ),
    steady_dbscan_grid = new_fixed_entry(
      "DBSCAN settings", "DBSCAN (Ester et al. 1996) was run over a grid of radii and",
      "minimum neighbourhood sizes."
    )
  )
}

find_analysis_entry <- function(result) {
  entries <- list_analysis_entries()
  names <- intersect(class(result), names(entries))
  if (length(names) > 0) entries[[names[[1]]]]
}

get_analysis_title <- function(result) {
  find_analysis_entry(result)$title %||% "Further results"
}

format_resampled_method <- function(x) {
  paste0("Observations were clustered by ", cite_method(x$method), ".")
}

format_stability_method <- function(stability) {
  ends <- unique(format_jaccard(range(stability$summary$jaccard), stability))
  paste0(
    "Stability was measured as each cluster's mean Jaccard similarity with its best ",
    "match in ", format_count(stability$reps, "resample"), " (Hennig 2007), and was ",
    paste(ends, collapse = " to "), "."
  )
}

describe_branch_method <- function(x) {
  paste0(
    "A tree of ", format_count(x$input$n, "observation"), " was built by ",
    cite_method(paste(x$method, "linkage on", x$dist.method, "distances")),
    ". Its branches were given approximately unbiased p-values by the multiscale",
    " bootstrap (Shimodaira 2004), with ", format_count(x$reps, "resample"), " of the ",
    format_count(x$input$n_features, "feature"), " at each of ", length(x$scales),
    " scales."
  )
}

describe_split_method <- function(x) {
  c(
    paste0(
      "Splits were tested against a single Gaussian by SigClust (Liu et al. 2008), with ",
      format_count(x$reps, "simulation"), " and a soft-thresholded covariance estimate",
      " (after Huang et al. 2015).", if (nrow(x$splits) > 1) {
        " The family-wise error rate was controlled down the tree (Kimes et al. 2017)."
      }
    ),
    describe_split_test(x)
  )
}
