# The only code that knows an older `format_version`. Every entry point that takes a
# result calls upgrade_result(), directly or through get_input() or as_partition().

upgrade_result <- function(result) {
  version <- get_format_version(result)
  if (is.null(version) || version == format_version) {
    return(result)
  }
  if (version > format_version) {
    abort("version", c(
      "The result has format version {version}, and this release reads {format_version}.",
      i = "Update the steadyclust package."
    ))
  }
  migrate_format_1(result)
}

# NULL for anything but a result. In format 1, matrices, trees and distances had none.
get_format_version <- function(result) {
  if (!is.object(result)) {
    return(NULL)
  }
  input <- attr(result, "input", exact = TRUE)
  if (!is.null(input %||% attr(result, "recipe", exact = TRUE))) {
    return(if (is.list(input)) input[["format_version"]] %||% 1L else 1L)
  }
  attr(result, "format_version", exact = TRUE) %||%
    if (is.list(result) && !is.data.frame(result)) .subset2(result, "format_version")
}

# A class whose own fields changed adds a method, in a file result-upgrade-<class>.R.
migrate_format_1 <- function(result) UseMethod("migrate_format_1")

#' @export
migrate_format_1.default <- function(result) {
  if (!is.null(attr(result, "input", exact = TRUE))) {
    attr(result, "input") <- as_input_attribute(migrate_input(attr(result, "input")))
    return(result)
  }
  if (!is.null(attr(result, "format_version", exact = TRUE))) {
    return(structure(result, format_version = format_version))
  }
  nested <- c("fit", "choice", "stability", "pca", "features", "data")
  for (name in intersect(nested, names(result))) {
    result[name] <- list(upgrade_result(result[[name]]))
  }
  for (name in intersect(c("fits", "segments"), names(result))) {
    if (is.list(result[[name]])) {
      result[[name]][] <- lapply(result[[name]], upgrade_result)
    }
  }
  if (!is.null(result[["input"]])) result$input <- migrate_input(result$input)
  result$format_version <- format_version
  result
}

#' @export
migrate_format_1.steady_features <- function(result) {
  given <- attributes(result)
  input <- migrate_input(list(
    n_features = ncol(result), features = colnames(result), recipe = given[["recipe"]]
  ))
  new_features(drop_blueprint(result), input$blueprint, given["omitted"])
}

#' @export
migrate_format_1.steady_pam <- function(result) {
  result <- NextMethod()
  if (!is.null(result[["coding"]])) {
    result$input$blueprint <- add_gower_step(result$input$blueprint, result$coding)
    result$coding <- NULL
  }
  result
}

#' @export
migrate_format_1.steady_clusters <- function(result) {
  old <- result$input
  old$recipe$positions <- result[["positions"]] %||% old$recipe[["positions"]]
  source_pca <- upgrade_result(result[["source_pca"]])
  result <- NextMethod()
  blueprint <- if (is.null(source_pca)) {
    migrate_blueprint(old, result[["preparation"]])
  } else {
    scores <- get_mark(source_pca)$blueprint
    add_select_step(scores, match(old$features, get_entry_columns(scores)$names))
  }
  result$features <- new_features(drop_blueprint(result$features), blueprint, old)
  if (is.null(result[["pca"]])) {
    result$data <- result$features
  } else if (is.null(source_pca)) {
    result$pca$input <- describe_input(result$features)
    result$data <- result$pca
  }
  result$input <- describe_analysis_input(result$features, result$data)
  # Format 1 predicted by the nearest mean for a function that has no rule.
  if (result$method$kind == "function" && !is.object(result$fit)) {
    class(result$fit) <- "steady_centroid_fit"
  }
  result[c("positions", "taken", "preparation", "source_pca")] <- NULL
  result
}

#' @export
predict_clusters.steady_centroid_fit <- function(fit, x, training = NULL, ...) {
  predict_nearest_centroid(x, training, fit$cluster)
}

migrate_input <- function(old) {
  input <- old[intersect(
    c("n", "n_features", "row_names", "features", "omitted"), names(old)
  )]
  input$blueprint <- if (!is.null(old[["n_features"]])) migrate_blueprint(old)
  input
}

migrate_blueprint <- function(old, preparation = NULL) {
  columns <- new_columns(old[["features"]], old$n_features)
  if (!is.null(old[["behind"]])) {
    # The loadings were not stored, so only scores can enter this blueprint.
    return(add_project_step(migrate_blueprint(old$behind), NULL, NULL, columns))
  }
  if (is.null(old$recipe[["kept"]])) {
    blueprint <- add_scale_step(
      new_blueprint(columns), old$scaling$center, old$scaling$scale,
      is_external = TRUE
    )
    # Without hashes, an unmarked table is taken to be scaled, as it was in format 1.
    blueprint$default_entry <- length(blueprint$steps)
    return(blueprint)
  }
  blueprint <- migrate_recipe(old$recipe, preparation)
  indices <- match(columns$names, old$recipe$features)
  if (length(indices) == 0 || anyNA(indices) ||
    identical(columns$names, old$recipe$features)) {
    indices <- seq_len(columns$count)
  }
  add_select_step(blueprint, indices, columns$names)
}

migrate_recipe <- function(recipe, preparation) {
  # The recipe's columns were `chosen` from `count` columns of the user's table.
  positions <- recipe[["positions"]]
  count <- positions$count %||% recipe$n_features
  chosen <- positions[["rows"]] %||% positions[["columns"]] %||% seq_len(count)
  earlier <- recipe[["earlier_columns"]] %||% seq_len(recipe$n_features)
  id <- recipe[["id"]]
  if (!is.null(positions[["columns"]]) && !is.null(id)) {
    id <- chosen[[1]]
    chosen <- chosen[-1] - (chosen[-1] > id)
    count <- count - 1L
  }
  kept <- chosen[recipe$kept]
  names <- if (!is.null(recipe$features)) replace(character(count), kept, recipe$features)
  blueprint <- new_blueprint(new_columns(names, count), list(
    id = id, observations = recipe$observations, assay = recipe[["assay"]], na = recipe$na
  ))
  descriptions <- describe_recipe(recipe, preparation)
  blueprint <- add_select_step(blueprint, kept)
  scaling <- lapply(recipe[["earlier_scaling"]], `[`, earlier[recipe$kept])
  blueprint <- add_scale_step(
    blueprint, scaling$center, scaling$scale, is_external = TRUE
  )
  blueprint$default_entry <- if (length(scaling) > 0) length(blueprint$steps) else 0L
  if (!is.null(recipe[["fill"]])) {
    statistic <- if (identical(preparation$center, "median")) "median" else "mean"
    blueprint <- add_impute_step(blueprint, recipe$fill, statistic)
  }
  add_scale_step(blueprint, recipe[["center"]], recipe[["scale"]], descriptions)
}

describe_recipe <- function(recipe, preparation) {
  count <- recipe$n_features
  if (is.null(preparation)) {
    return(c(
      if (length(recipe$kept) < count) {
        paste("chosen from", format_count(count, "feature"))
      },
      if (!is.null(recipe[["center"]])) "centred",
      if (!is.null(recipe[["scale"]])) "scaled"
    ))
  }
  top <- min(count, preparation[["top"]])
  c(
    describe_top_features(top, count, preparation$top_by),
    describe_constant_features(top - length(recipe$kept)),
    describe_scaling(preparation$center, preparation$scale)
  )
}
