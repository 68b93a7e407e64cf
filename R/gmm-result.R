# The core's results in the layout of mclust's.

new_gmm <- function(core, points, settings, draws, call) {
  x <- points$values
  fit <- structure(list(
    call = call, data = x, modelName = NULL, n = nrow(x), d = ncol(x), G = NULL,
    BIC = build_bic_table(core$cells, settings, x, draws, core$merges), fits = core$cells,
    states = core$states, settings = settings
  ), class = "steady_gmm")
  winner <- core$winners[[core$best]]
  fields <- describe_candidate(fit, winner$cell, winner, core$rows)
  fit <- unclass(fit)
  fit[names(fields)] <- fields
  fit$weights <- settings$weights
  internal <- c("fits", "states", "settings")
  new_cluster_fit(
    fit[c(setdiff(names(fit), internal), internal)], points, "steady_gmm", "Mclust"
  )
}

#' @export
describe_candidate.steady_gmm <- function(fit, index, parameters, rows) {
  candidate <- lapply(list_candidates(fit$settings), `[[`, index)
  model <- get_fitted_model_name(candidate$model, candidate$G)
  row_names <- rownames(fit$data)
  dimnames(rows$z) <- list(row_names, NULL)
  list(
    modelName = model, G = candidate$G, loglik = fit$fits$loglik[[index]],
    df = fit$fits$df[[index]], bic = fit$BIC[[index]],
    icl = fit$BIC[[index]] + 2 * fit$fits$log_largest[[index]], hypvol = NA_real_,
    parameters = build_mclust_parameters(parameters, model, colnames(fit$data)),
    z = rows$z, classification = stats::setNames(as.double(rows$labels), row_names),
    uncertainty = stats::setNames(1 - rows$largest, row_names), trace = parameters$trace,
    best_starts = as.integer(fit$fits$at_best[[index]]), candidate = index
  )
}

# With one component, mclust writes X for both E and V.
get_fitted_model_name <- function(model, G) {
  if (G > 1) model else if (model %in% tied_models) "XXX" else chartr("EV", "XX", model)
}

# The first start as an `hc` tree, from which mclust's own functions refit any model.
build_initial_tree <- function(x, draws, merges) {
  partition <- draws$labels
  if (length(partition) > 0) {
    merges <- rbind(1L, seq_len(max(partition))[-1])
  } else if (length(merges) > 0) {
    partition <- seq_len(length(merges) / 2 + 1)
  } else {
    return(NULL)
  }
  structure(
    matrix(merges, 2),
    initialPartition = partition, dimensions = c(length(partition), ncol(x)),
    modelName = if (nrow(x) > ncol(x)) "VVV" else "EII", use = "SVD", class = "hc"
  )
}

build_bic_table <- function(candidates, settings, x, draws, merges) {
  as_table <- function(values) {
    matrix(values, length(settings$G), dimnames = list(settings$G, settings$models))
  }
  prior <- Filter(Negate(is.null), settings$prior)
  structure(
    as_table(2 * candidates$loglik - candidates$df * log(nrow(x))),
    G = as.double(settings$G), modelNames = settings$models,
    prior = if (length(prior) > 0) c(list(functionName = "defaultPrior"), prior),
    control = list(
      eps = .Machine$double.eps, tol = c(settings$tol, sqrt(.Machine$double.eps)),
      itmax = c(settings$iter.max, .Machine$integer.max), equalPro = FALSE
    ),
    initialization = list(
      hcPairs = build_initial_tree(x, draws, merges),
      subset = if (length(draws$subset) > 0) draws$subset, noise = NULL
    ),
    warn = FALSE, n = nrow(x), d = ncol(x), oneD = ncol(x) == 1, criterion = "BIC",
    returnCodes = as_table(c(0, -1, -3, -1, -3)[candidates$status + 1]),
    class = "mclustBIC"
  )
}

# The fields of `parameters$variance`, after its name and sizes.
variance_fields <- list(
  X = "sigmasq", E = "sigmasq", V = c("sigmasq", "scale"),
  XII = c("sigmasq", "Sigma", "sigma", "scale"),
  XXI = c("Sigma", "sigma", "scale", "shape"),
  XXX = c("Sigma", "cholSigma", "cholsigma", "sigma"),
  EII = c("sigma", "Sigma", "sigmasq", "scale"), VII = c("sigma", "sigmasq", "scale"),
  EEI = c("sigma", "Sigma", "scale", "shape"), EEE = c("sigma", "Sigma", "cholSigma"),
  VVV = c("sigma", "cholsigma")
)

build_mclust_parameters <- function(solution, model, features) {
  # To mclust's functions, a tied model's parameters are those of VVV.
  if (model %in% tied_models) model <- "VVV"
  G <- length(solution$weights)
  d <- length(solution$means) %/% G
  variance <- c(
    list(modelName = model, d = d, G = G),
    build_variance_fields(solution, model, d, G, features)
  )
  mean <- if (d > 1) {
    matrix(solution$means, d, dimnames = list(features, NULL))
  } else {
    stats::setNames(solution$means, if (G > 1) seq_len(G))
  }
  parameters <- list(pro = solution$weights, mean = mean, variance = variance)
  if (G > 1 && d > 1 && model != "EII") parameters["Vinv"] <- list(NULL)
  parameters
}

build_variance_fields <- function(solution, model, d, G, features) {
  varies <- strsplit(model, "")[[1]] == "V"
  # Unlike matrix() and array(), these copy nothing, which counts on wide data.
  as_matrix <- function(values) {
    structure(values, dim = c(d, d), dimnames = list(features, features))
  }
  as_array <- function(values) {
    structure(values, dim = c(d, d, G), dimnames = list(features, features, NULL))
  }
  sigma <- as_array(expand_covariances(solution, d, G))
  build_field <- function(name) {
    switch(name,
      sigma = sigma,
      Sigma = as_matrix(expand_covariances(solution, d, 1)),
      cholSigma = as_matrix(chol(sigma[, , 1])),
      cholsigma = if (G == 1) {
        build_field("cholSigma")
      } else {
        as_array(apply(sigma, 3, chol))
      },
      sigmasq = ,
      scale = if (varies[[1]]) solution$volumes else solution$volumes[[1]],
      shape = if (varies[[2]]) {
        rows <- if (!is_full_model(model)) list(features, NULL)
        matrix(solution$shapes, d, dimnames = rows)
      } else {
        solution$shapes[seq_len(d)]
      },
      orientation = if (varies[[3]]) as_array(solution$axes) else as_matrix(solution$axes)
    )
  }
  names <- variance_fields[[model]] %||%
    c("sigma", "scale", "shape", if (is_full_model(model)) "orientation")
  sapply(names, build_field, simplify = FALSE)
}

# The matrices of the first `G` components, one after another.
expand_covariances <- function(solution, d, G) {
  if (length(solution$covariances) > 0) {
    return(rep_len(solution$covariances, d * d * G))
  }
  variances <- matrix(
    rep_len(solution$shapes * rep(solution$volumes, each = d), d * G), d
  )
  if (length(solution$axes) > 0) {
    axes <- matrix(solution$axes, d)
    return(apply(sqrt(variances), 2, function(root) crossprod(t(axes) * root)))
  }
  cpp_build_diagonal_matrices(variances)
}

get_diagonal_indices <- function(d, G) {
  as.vector(outer((seq_len(d) - 1) * (d + 1) + 1, (seq_len(G) - 1) * d * d, "+"))
}

# mclust's parameters in the form that the core takes back.
as_core_components <- function(parameters) {
  variance <- parameters$variance
  G <- length(parameters$pro)
  means <- matrix(parameters$mean, ncol = G)
  is_full <- is_full_model(variance$modelName)
  list(
    weights = parameters$pro, means = means, centre = drop(means %*% parameters$pro),
    variances = if (nrow(means) == 1) {
      rep_len(variance$sigmasq, G)
    } else if (!is_full) {
      variance$sigma[get_diagonal_indices(nrow(means), G)]
    },
    covariances = if (is_full) variance$sigma
  )
}

#' @export
get_components.Mclust <- function(fit) as_core_components(fit$parameters)
