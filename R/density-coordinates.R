# Geographic coordinates, for the haversine metric.

# The core reads longitude and then latitude. A reordering becomes a step of the
# blueprint, so that it is repeated on new rows.
mold_coordinates <- function(points, arg) {
  if (ncol(points$values) != 2) {
    abort("columns", c(
      "The haversine metric needs 2 columns: longitude and latitude, in degrees.",
      x = "{.arg {arg}} has {format_count(ncol(points$values), 'column')}."
    ))
  }
  if (any(lengths(get_scaling(points$input$blueprint)) > 0)) {
    abort("scale", c(
      "The haversine metric needs degrees, and {.arg {arg}} was centred or scaled.",
      i = "Give the raw coordinates."
    ))
  }
  if (is_latitude_first(colnames(points$values))) {
    points$values <- drop_blueprint(points$values)[, 2:1, drop = FALSE]
    blueprint <- add_select_step(points$input$blueprint, 2:1)
    points$input[c("blueprint", "features", "hashes")] <- list(
      blueprint, colnames(points$values), hash_rows(points$values, blueprint)
    )
  }
  check_degrees(points$values, arg)
  points
}

is_latitude_first <- function(names) {
  names <- tolower(gsub("([a-z])([A-Z])", "\\1_\\2", names))
  is_latitude <- grepl("latitude|(^|[^a-z])lat($|[^a-z])|^y$", names)
  is_longitude <- grepl("longitude|(^|[^a-z])(lon|long|lng)($|[^a-z])|^x$", names)
  identical(is_latitude, c(TRUE, FALSE)) || identical(is_longitude, c(FALSE, TRUE))
}

check_degrees <- function(x, arg) {
  rows <- which(abs(x[, 1]) > 360 | abs(x[, 2]) > 90)
  if (length(rows) > 0) {
    abort("scale", c(
      "Longitudes must be from -360 to 360 degrees, and latitudes from -90 to 90.",
      x = "In {.arg {arg}}, that fails in {format_indices('row', rows, rownames(x))}.",
      i = "Name the columns {.val lon} and {.val lat}, or put the longitude first."
    ), rows = rows)
  }
}
