#' Prepare a table for clustering
#'
#' Turns a table into a numeric matrix with observations in rows, and centres and scales
#' it as [scale()] does, bit for bit. The matrix records each step, so that new rows
#' can be treated alike and results can be given in the original units.
#'
#' The steps are, in order: remove `id`; transpose; select `features`; omit blank rows and
#' columns; `transform`; keep the `top` features; handle missing values; drop features
#' that are constant up to rounding, with a warning; adjust; centre and scale.
#'
#' A column that looks like an identifier, a date or earlier cluster labels is an error,
#' unless `features` names it or it is wrapped in [I()]. So is a last observation that is
#' the sum of the others, unless `x` is wrapped in `I()`.
#'
#' Subsetting the result keeps its record of these steps, and preparing it again adds to
#' the record. Any change to its values, [t()] and [as.matrix()] give a plain matrix.
#' [steadyclust-data] describes how results use the record.
#'
#' @section Counts and sparse matrices:
#' `transform = "counts"` divides each observation by its library size over the mean
#' library size, and takes `log2(1 + x)`, as `scuttle::logNormCounts()` does by default. A
#' library size is the sum over all features of a matrix or container, or a `DGEList`'s
#' `lib.size` times its `norm.factors`. A negative or missing count, or an observation
#' without counts, is an error. New data may lack features that were not selected, with
#' up to half of the training counts: its library sizes are scaled up by their share.
#'
#' A sparse matrix or assay is neither copied nor made dense: the result, of class
#' `steady_sparse_features`, holds it with the steps to apply. It has `dim()`,
#' `dimnames()`, `[` and `as.matrix()`. [fit_pca()] with a `rank.` reads it as it is, and
#' other functions make its selected features dense. The exceptions are medians and
#' missing values, which need the dense matrix, and a matrix of up to a million values
#' that is neither transformed nor adjusted, which is returned dense.
#'
#' @section Batches and covariates:
#' `adjust_for` regresses each feature on the covariates and on `preserve`, and subtracts
#' the covariates' part, as `limma::removeBatchEffect()` does. Numeric covariates are
#' centred first, as in current versions of limma. `top` ranks the adjusted features. If a
#' covariate is confounded with `preserve`, that is an error. Without `preserve`, any real
#' groups that differ between the batches are removed with them.
#'
#' New rows need their own covariates, from batches that were fitted. If `adjust_for`
#' named columns, `predict()` reads those. Otherwise give `prepare_features(new, like =
#' fit, adjust_for = )`.
#'
#' @param x A numeric vector, matrix, sparse matrix or data frame. Or a container, whose
#'   samples are the observations: a `SummarizedExperiment`, `SingleCellExperiment`,
#'   `ExpressionSet` or `DGEList`.
#' @param id A string or an index: the column of `x` that holds the names of its rows.
#' @param observations A string: `"rows"`, or `"columns"` for a genes-by-samples table.
#'   A container does not accept it.
#' @param top A whole number: keep this many of the most variable features, most variable
#'   first. `NULL` keeps all, in their order.
#' @param center `TRUE` or `"mean"`, `"median"`, `FALSE`, or a number for each feature.
#' @param scale `TRUE`, `FALSE`, or a positive number for each feature. As in `scale()`,
#'   `TRUE` divides by the root mean square after centring: the standard deviation, when
#'   the centre is the mean.
#' @param na A string. `"fail"`: a missing value is an error. `"omit"`: leave out
#'   incomplete rows, which come back as `NA` in [cluster_labels()]. `"impute"`: fill in
#'   the feature's mean, or its median if `center = "median"`; a row with no value at all
#'   is left out. `"keep"`: leave them missing, for a method that handles them.
#' @param like An earlier result of this function or of `scale()`, or a fit on one. `x`
#'   gets that result's features, matched by name, and its centres, scales and imputed
#'   values. `id`, `observations`, `na` and `assay` are also as they were, unless given.
#' @param top_by A string: rank features for `top` by `"variance"`; by `"mad"`, the median
#'   absolute deviation; or by `"trend"`, the variance above that of features with the
#'   same mean, which suits logged counts.
#' @param assay A string or an index: which assay of a Bioconductor container to use. It
#'   is needed when a `SummarizedExperiment` has several.
#' @param features The features to use: names, indices, a logical vector, or a
#'   [tidyselect][tidyselect::language] expression such as `starts_with("item")`. `NULL`
#'   uses all.
#' @param transform A string: `"none"`; `"log"`, for `log2(1 + x / cofactor)`; `"asinh"`,
#'   for `asinh(x / cofactor)`; or `"counts"`, for library sizes and then `"log"`.
#' @param cofactor A positive number: the size below which `transform` is about linear. 5
#'   is usual for mass cytometry.
#' @param adjust_for `NULL`, or the batches or covariates to remove: a vector, a data
#'   frame or matrix of them, or names of columns of `x` or of a container's sample data.
#'   Text, factors and codes (repeated integers from 0 or 1 up) are batches. Other
#'   numbers, and any wrapped in [I()], are linear covariates.
#' @param preserve `NULL`, or the groups or covariates whose effects stay, in the same
#'   forms, or a design matrix.
#' @inheritParams rlang::args_dots_empty
#'
#' @return A numeric matrix of class `steady_features`, with the attributes
#'   `scaled:center` and `scaled:scale` that `scale()` sets, or sparse features.
#' @examples
#' x <- prepare_features(airquality[1:120, 1:4], na = "omit")
#' x
#' prepare_features(airquality[121:125, ], like = x)
#'
#' genes <- data.frame(gene = c("A", "B", "C"), s1 = c(1, 5, 2), s2 = c(2, 9, 2), s3 = 3)
#' prepare_features(genes, id = "gene", observations = "columns", top = 2)
#'
#' prepare_features(mtcars[c(1, 3:6, 9)], transform = "log", adjust_for = "am")
#' @export
prepare_features <- function(x, id = NULL, observations = "rows", top = NULL,
                             center = TRUE, scale = TRUE, na = "fail", like = NULL,
                             top_by = "variance", assay = NULL, ..., features = NULL,
                             transform = "none", cofactor = 1, adjust_for = NULL,
                             preserve = NULL) {
  check_dots_empty(...)
  check_supplied(x, "x")
  given <- names(match.call())
  layout <- parse_layout(x, id, observations, assay, na, given)
  features <- rlang::enquo(features)
  if (is.null(like)) {
    table <- read_table(x, id, layout$observations, assay)
    columns <- select_features(features, table, x)
    return(learn_features(
      table, columns, layout, top, top_by, center, scale,
      transform = transform, cofactor = cofactor, adjust_for = adjust_for,
      preserve = preserve
    ))
  }
  fixed <- c(
    if (!is.null(top)) "top", "center", "scale", "top_by", "features", "transform",
    "cofactor", "preserve"
  )
  fixed <- intersect(fixed, given)
  if (length(fixed) > 0) {
    abort("argument", "{.arg like} determines {.arg {fixed}}. Give one or the other.")
  }
  repeat_preparation(x, like, layout[intersect(names(layout), given)], adjust_for)
}

# `given` has the names of the arguments that the user supplied.
parse_layout <- function(x, id, observations, assay, na, given) {
  observations <- check_choice(observations, c("rows", "columns"))
  if (is_assay_container(x) && "observations" %in% given) {
    abort("argument", c(
      "{.arg observations} does not apply to a container: its samples are clustered.",
      i = "Omit {.arg observations}. To cluster its features, give the assay matrix."
    ))
  }
  list(
    id = id, observations = if (is_assay_container(x)) "columns" else observations,
    assay = assay, na = check_choice(na, c("fail", "omit", "impute", "keep"))
  )
}

repeat_preparation <- function(x, like, layout, adjust_for = NULL) {
  is_table <- is.matrix(like) || is_sparse(like)
  input <- if (is_table) describe_input(like) else get_input(like)
  blueprint <- input$blueprint
  if (is.null(blueprint)) {
    abort("argument", c(
      "{.arg like} has no record of how its data was prepared.",
      i = "Give a result of {.fn prepare_features}, or a fit of this package on one."
    ))
  }
  has_steps <- is_table || has_step(blueprint, "impute") ||
    has_step(blueprint, "scale") || has_step(blueprint, "project")
  if (!has_steps) {
    abort("argument", c(
      "{.arg like} was fitted to unprepared data, so there are no steps to repeat.",
      i = "Give the new rows to {.fn predict} as they are."
    ))
  }
  table <- orient_table(x, blueprint, "x", layout)
  if (!is.null(adjust_for)) table <- supply_covariates(table, blueprint, adjust_for)
  if (!is_sparse(like)) table$values <- densify_small(table$values)
  found <- find_entry(table, input, is_raw = TRUE)
  if (!is.null(found$fault)) abort_no_entry(found$fault, table, blueprint)
  stage <- if (is_table) "clustered" else "features"
  points <- run_plan(
    table, blueprint, found, stage, layout$na %||% blueprint$layout$na,
    keeps_sparse = TRUE
  )
  new_features(points$values, points$input$blueprint, points$input)
}
