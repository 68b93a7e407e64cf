# Parses the options of fit_gmm() into the settings that the core reads.

gmm_models <- c(
  "EII", "VII", "EEI", "VEI", "EVI", "VVI", "EEE", "VEE", "EVE", "VVE", "EEV", "VEV",
  "EVV", "VVV"
)
# The models that `variances` and `covariances` name. The last two are tidyLPA's 4 and 5.
profile_constraints <- data.frame(
  model = c("EEI", "VVI", "EEE", "VVV", "LPA4", "LPA5"),
  variances = c("equal", "varying", "equal", "varying", "varying", "equal"),
  covariances = c("zero", "zero", "equal", "varying", "equal", "varying")
)
tied_models <- c("LPA4", "LPA5")
profile_models <- setdiff(profile_constraints$model, tied_models)
models_without_prior <- c("VEE", "EVE", "VVE", "EVV", tied_models)
search_tolerance <- 1e-8
gmm_na_choices <- c("fail", "omit", "fiml")

is_full_model <- function(models) {
  substr(models, 3, 3) %in% c("E", "V", "X") | models %in% tied_models
}

# `points` is the result of mold_gmm().
parse_gmm_options <- function(points, modelNames = NULL, ..., variances = NULL,
                              covariances = NULL, nstart = NULL, na = "fail",
                              prior = FALSE, tol = NULL, iter.max = 10000) {
  check_dots_empty(...)
  x <- points$values
  prior <- check_prior(prior, x)
  is_named_by_constraints <- !is.null(variances %||% covariances)
  if (is_named_by_constraints) {
    modelNames <- name_profile_models(variances, covariances, modelNames)
  }
  # mclust has neither missing values nor weights.
  is_beyond_mclust <- anyNA(x) || !is.null(points$sampling)
  models <- check_models(
    modelNames %||% list_default_models(x, is_beyond_mclust, !is.null(prior)), x,
    !is.null(prior)
  )
  searches <- any(is_beyond_mclust, is_named_by_constraints, models %in% tied_models)
  nstart <- nstart %||% if (searches) default_start_count else 1
  nstart <- check_count(nstart, max = 1e5)
  tol <- tol %||% if (nstart > 1) search_tolerance else 1e-5
  check_gmm_columns(x, models)
  settings <- list(
    models = models, nstart = nstart, na = check_choice(na, gmm_na_choices),
    prior = prior, tol = check_number(tol, min = 0, max = 1),
    iter.max = check_count(iter.max)
  )
  settings$weights <- points$sampling$weights
  settings
}

name_profile_models <- function(variances, covariances, modelNames) {
  if (!is.null(modelNames)) {
    abort("argument", paste(
      "Name the models by {.arg modelNames} or by {.arg variances} and",
      "{.arg covariances}, not both."
    ))
  }
  covariances <- check_choices(
    covariances %||% "zero", c("zero", "equal", "varying"), "covariances"
  )
  variances <- check_choices(
    variances %||% ifelse(covariances == "varying", "varying", "equal"),
    c("equal", "varying"), "variances"
  )
  counts <- c(length(variances), length(covariances))
  if (min(counts) > 1 && counts[[1]] != counts[[2]]) {
    abort("argument", "{.arg variances} and {.arg covariances} must be equally long.")
  }
  pairs <- paste(profile_constraints$variances, profile_constraints$covariances)
  profile_constraints$model[match(paste(variances, covariances), pairs)]
}

list_default_models <- function(x, is_beyond_mclust, has_prior) {
  models <- if (is_beyond_mclust) profile_models else gmm_models
  if (nrow(x) <= ncol(x)) models <- models[!is_full_model(models)]
  if (has_prior) setdiff(models, models_without_prior) else models
}

check_models <- function(models, x, has_prior, arg = "modelNames") {
  if (!is.character(models) || length(models) == 0) {
    abort_argument(models, 'names of models, such as "VVV"', arg)
  }
  known <- c(if (ncol(x) == 1) c("E", "V"), gmm_models, tied_models)
  unknown <- setdiff(models, known)
  if (length(unknown) > 0) {
    abort("argument", c(
      "{.arg {arg}} has {format_list(unknown)}, which this data has no model for.",
      i = "With {ncol(x)} column{?s}, choose from {format_list(known, 18)}."
    ))
  }
  if (ncol(x) == 1) {
    volumes <- c(LPA4 = "V", LPA5 = "E")[models]
    return(intersect(c("E", "V"), ifelse(is.na(volumes), substr(models, 1, 1), volumes)))
  }
  unsupported <- if (has_prior) intersect(models, models_without_prior)
  if (length(unsupported) > 0) {
    abort("argument", c(
      "There is no prior for {format_list(unsupported)}.",
      i = "Change {.arg {arg}}, or leave out {.arg prior}."
    ))
  }
  unique(unname(models))
}

# NULL for no prior. mclust::priorControl()'s list is taken too.
check_prior <- function(prior, x) {
  if (is.null(prior) || isFALSE(prior)) {
    return(NULL)
  }
  if (isTRUE(prior)) prior <- list()
  if (is.list(prior) && identical(prior[["functionName"]], "defaultPrior")) {
    prior[["functionName"]] <- NULL
  }
  known <- sum(names(prior) %in% c("shrinkage", "mean", "dof", "scale"))
  if (!is.list(prior) || known != length(prior)) {
    abort_argument(
      prior, "TRUE, FALSE or a list of `shrinkage`, `mean`, `dof` and `scale`", "prior"
    )
  }
  list(
    shrinkage = check_number(prior$shrinkage %||% 0.01, min = 0, arg = "prior$shrinkage"),
    mean = if (!is.null(prior$mean)) check_prior_mean(prior$mean, x),
    dof = if (!is.null(prior$dof)) check_number(prior$dof, min = 0, arg = "prior$dof"),
    scale = if (!is.null(prior$scale)) check_prior_scale(prior$scale, ncol(x))
  )
}

check_prior_mean <- function(mean, x) {
  if (!is.numeric(mean) || length(mean) != ncol(x) || !all(is.finite(mean))) {
    abort_argument(mean, "a finite number for each column", "prior$mean")
  }
  as.double(
    if (is_name_permutation(names(mean), colnames(x))) mean[colnames(x)] else mean
  )
}

check_prior_scale <- function(scale, size) {
  if (length(scale) == 1) {
    return(check_number(scale, min = 0, arg = "prior$scale"))
  }
  is_valid <- is.numeric(scale) && identical(dim(scale), c(size, size)) &&
    all(is.finite(scale)) && isSymmetric(unname(scale)) &&
    min(eigen(scale, symmetric = TRUE, only.values = TRUE)$values) > 0
  if (!is_valid) {
    expected <- paste("a variance, or a", size, "by", size, "covariance matrix")
    abort_argument(scale, expected, "prior$scale")
  }
  scale + 0
}
