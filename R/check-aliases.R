# Other packages' names for this package's arguments. An alias in `...` is an error that
# names the first of these arguments that the called function has.
argument_aliases <- local({
  cluster_count <- c("k", "K", "G", "centers", "centres", "n_clusters", "n_profiles")
  k_range <- c(cluster_count, "maxK", "K.max", "k.max", "kmax", "max_k", "krange")
  list(
    k = c(k_range, "minPts", "n_neighbors"), centers = cluster_count, G = cluster_count,
    maxG = cluster_count, rank. = c("k", "ncp", "npcs", "n_components"),
    neighbours = c("neighbors", "n_neighbors", "k.param", "k"),
    resolution = "resolution_parameter", adjust_for = c("batch", "covariates"),
    preserve = c("design", "group"),
    cluster_selection_epsilon = c("eps", "epsilon", "selection_epsilon"),
    eps = c("epsilon", "radius", "k", "centers", "h"),
    minPts = c(
      "MinPts", "minpts", "min_pts", "min_points", "min_samples", "min_cluster_size", "k"
    ),
    FUN = c("FUNcluster", "clusterAlg", "clustermethod"),
    reps = c("B", "nboot", "nsim", "iters"),
    nstart = c("n_init", "nstarts", "runs", "samples"),
    iter.max = c("max_iter", "iter_max"),
    metric = c("method", "distance", "method.dist"), algorithm = "method",
    method = c("metric", "distance", "linkage", "innerLinkage", "method.hclust"),
    final_linkage = "finalLinkage", p_item = c("pItem", "subtuning"),
    p_feature = "pFeature",
    scheme = "bootmethod", variant = "pamonce", sample_size = "sampsize",
    modelNames = "models", modelName = "modelNames", start = "initialization",
    tol = "control", lrt = "blrt", level = "conf.level", weights = "sample_weight",
    newdata = c("new_data", "data", "x"), data = c("x", "newdata"),
    x = c("data", "d", "dist"),
    result = "x", a = "x", b = c("y", "truth"), truth = "labels", normalizer = "variant",
    clusters = c("fit", "clustering", "n"), tree = "clusters", h = "height",
    noise = "noisecluster", features = c("vars", "columns", "markers"),
    outcomes = c("outcome", "y"), center = "centre", scale = "scale.",
    scale. = c("cor", "scale.unit"), na = c("na.rm", "na.action"), top = "ntop",
    components = c("rank.", "ncp", "npcs"), names = c("labels", "levels", "order"),
    what = c("type", "which", "method"), dims = c("axes", "dimens", "choose.vars"),
    labels = c("label", "show_labels"), annotations = c("annotation", "annotation_col"),
    colours = c("colors", "annotation_colors", "col"), font_size = "fontsize",
    scales = "r", intervals = "ci", bands = "conf.int", file = c("path", "output_file")
  )
})

# `given` are names in `...`, and `accepted` those of the function's arguments.
report_alias <- function(given, accepted) {
  aliases <- argument_aliases[names(argument_aliases) %in% accepted]
  for (name in given) {
    matches <- names(Filter(function(names) name %in% names, aliases))
    if (length(matches) > 0) {
      abort(
        "argument",
        c("There is no argument {.arg {name}}.", i = "Use {.arg {matches[[1]]}}.")
      )
    }
  }
}

# For a function that passes `...` on to one with the arguments `forwarded`.
check_aliases <- function(..., .forwarded = NULL) {
  accepted <- names(formals(sys.function(sys.parent())))
  report_alias(setdiff(...names(), .forwarded), accepted)
}

# For a function whose `...` exists only to catch aliases, or because a generic has it.
check_dots_empty <- function(...) {
  if (...length() == 0) {
    return(invisible())
  }
  names <- setdiff(...names(), c("", NA))
  report_alias(names, names(formals(sys.function(sys.parent()))))
  if (length(names) > 0) abort("argument", "There is no argument {.arg {names[[1]]}}.")
  abort("argument", "There are more unnamed arguments than this function takes.")
}
