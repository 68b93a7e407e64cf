#' How a result reads a table
#'
#' A result records how its data was prepared, and which rows it had. Every function that
#' takes a result and a table uses that record in the same way.
#'
#' @section Columns:
#' The fit's columns are selected by name, or by index if either side has no names. Other
#' columns are ignored. A `difftime` is converted to the fit's units, and a level that a
#' Gower fit has not seen is an error. The table may be a container, or have observations
#' in columns, if the fit's features can be found in it.
#'
#' In descriptions and plots, a table with other columns, such as marker genes, is used as
#' given.
#'
#' @section Scale:
#' | the table | fit on raw data | fit on prepared data | fit on `scale(x)` |
#' |---|---|---|---|
#' | the fit's own rows, raw or as clustered | unchanged | recognised | recognised |
#' | other unmarked rows | unchanged | prepared like the fit's | an error |
#' | prepared or scaled like the fit's data | | unchanged | unchanged |
#' | prepared or scaled on its own | an error | an error | an error |
#' | `I(x)` | unchanged | unchanged | unchanged |
#'
#' A result of [find_clusters()] counts as a fit on prepared data, and so does a fit on
#' [fit_pca()]. For a fit on `scale(x)`, give new raw rows as
#' `prepare_features(new, like = fit)`, and scaled ones as `I(new)`. `predict()` warns if
#' most new rows lie outside every cluster.
#'
#' Plain labels, other packages' fits, and a tree or a `dist` of raw data have no record:
#' give them the data as it was clustered.
#'
#' @section Rows:
#' Tables, labels, outcomes, annotations and `truth` are matched to the fit's rows by the
#' first of these that applies:
#'
#' 1. The fit's `id` column, or row names on both sides. Unmatched rows are `NA`, with a
#'    warning. It is an error if under half match.
#' 2. The values of the fit's columns, which show a table that was sorted or subset.
#' 3. A data frame's row numbers, if they are out of order or those of a subset.
#' 4. Index. Either side may still have the rows that were omitted before fitting.
#'
#' Scores and descriptions need all the rows. `augment()` and plots accept some of them.
#' @name steadyclust-data
NULL
