# The select, impute, scale and project steps.

# plan_steps() folds this step into its neighbours, so it needs no apply_step() method.
add_select_step <- function(blueprint, indices, names = previous$names[indices],
                            description = NULL) {
  previous <- get_entry_columns(blueprint)
  if (identical(indices, seq_len(previous$count)) && identical(names, previous$names)) {
    return(blueprint)
  }
  add_step(
    blueprint, "select",
    indices = indices, columns = new_columns(names, length(indices)),
    description = description
  )
}

# The step runs only under `na = "impute"`. `statistic` is "mean" or "median".
add_impute_step <- function(blueprint, fill, statistic) {
  add_step(blueprint, "impute", list(fill = fill), statistic = statistic)
}

#' @export
apply_step.steady_step_impute <- function(step, x) {
  if (anyNA(x)) standardise_columns(x, fill = step$parameters$fill) else x
}

#' @export
invert_step.steady_step_impute <- function(step, x) x

# `is_external`: the user ran scale(), so an unmarked table may be on either side of it.
add_scale_step <- function(blueprint, center, scale, description = NULL,
                           is_external = FALSE, stage = "features") {
  if (is.null(center %||% scale)) {
    return(blueprint)
  }
  if (is_external) blueprint$default_entry <- NA_integer_
  add_step(
    blueprint, "scale", list(center = center, scale = scale),
    is_external = is_external, description = description, stage = stage
  )
}

#' @export
apply_step.steady_step_scale <- function(step, x) {
  standardise_columns(x, step$parameters$center, step$parameters$scale)
}

#' @export
invert_step.steady_step_scale <- function(step, x) {
  center <- step$parameters$center
  scale <- step$parameters$scale
  if (!is.null(scale)) x <- x * rep(scale, each = nrow(x))
  if (!is.null(center)) x <- x + rep(center, each = nrow(x))
  x
}

# The `center` and `scale` of the final columns, composed over the trailing scale steps.
# Either is NULL if no step sets it.
get_scaling <- function(blueprint, include_external = TRUE) {
  scaling <- list(center = NULL, scale = NULL)
  for (step in rev(if (!is.null(blueprint)) plan_steps(blueprint)$steps)) {
    if (is_step(step, "impute")) next
    if (!is_step(step, "scale") || (step$is_external && !include_external)) break
    scaling <- prepend_scale_step(scaling, step)
  }
  scaling
}

prepend_scale_step <- function(scaling, step) {
  own <- step$parameters
  list(
    center = if (is.null(scaling$center)) {
      own$center
    } else {
      invert_step(step, t(scaling$center))[1, ]
    },
    scale = if (is.null(own$scale)) scaling$scale else own$scale * (scaling$scale %||% 1)
  )
}

is_scaled <- function(input) !is.null(get_scaling(input$blueprint)$scale)

# The steps from the features of `pca`, a prcomp or a princomp, to its scores.
add_pca_steps <- function(blueprint, pca, scores) {
  center <- if (is.numeric(pca[["center"]])) pca[["center"]]
  if (is.numeric(pca[["scale"]])) {
    blueprint <- add_scale_step(blueprint, center, pca[["scale"]])
    center <- NULL
  }
  rotation <- pca[["rotation"]] %||% unclass(pca[["loadings"]])
  add_project_step(blueprint, center, rotation, describe_columns(scores))
}

add_project_step <- function(blueprint, center, rotation, columns) {
  add_step(
    blueprint, "project", list(center = center, rotation = rotation),
    columns = columns, stage = "clustered"
  )
}

#' @export
apply_step.steady_step_project <- function(step, x) {
  rotation <- step$parameters$rotation
  if (!is.double(rotation) || !identical(nrow(rotation), ncol(x))) {
    abort_not_scores("newdata")
  }
  scores <- multiply_features(x, rotation, step$parameters$center)
  rownames(scores) <- rownames(x)
  scores
}

abort_not_scores <- function(arg) {
  abort("columns", c(
    "The fit was made on principal components, and {.arg {arg}} has no {.val PC1}.",
    i = "Give the scores of the new rows, from {.code predict(pca, {arg})}.",
    i = "A fit on the result of {.fn fit_pca} also accepts raw rows."
  ))
}
