for_each_call <- function(x, check, calls = c(contract_calls, contract_options)) {
  for (name in names(calls)) check(try_call(calls[[name]], x), name)
}

expect_all_refuse <- function(x, pattern, except = character()) {
  calls <- contract_calls[setdiff(names(contract_calls), except)]
  for_each_call(x, calls = calls, function(result, name) {
    message <- if (is_refusal(result)) conditionMessage(result) else "no refusal"
    expect_match(gsub("\\s+", " ", message), pattern, info = name)
  })
}

expect_same_numbers <- function(plain, calls, forms) {
  for_each_call(plain, calls = calls, function(expected, name) {
    expect_false(is_refusal(expected), info = name)
    for (form in names(forms)) {
      result <- try_call(calls[[name]], forms[[form]])
      expect_identical(
        extract_numbers(result), extract_numbers(expected), info = paste(name, form)
      )
    }
  })
}

# These work with the values at hand, as their help pages say.
skip_gaps <- c(
  "describe_clusters", "assign_clusters", "plot_clusters", "plot_heatmap", "find_markers"
)

test_that("every export that takes data is under contract", {
  own <- setdiff(getNamespaceExports("steadyclust"), c("tidy", "glance", "augment"))
  own <- setdiff(own, c("mold_features", "predict_clusters", "get_class_probabilities"))
  # These take the data of an earlier result.
  own <- setdiff(own, c("test_consensus", "write_report", "methods_paragraph"))
  takes_data <- Filter(function(name) "x" %in% names(formals(name)), own)
  expect_setequal(takes_data, names(c(contract_calls, item_contract_calls)))
})

test_that("what is not data is refused", {
  x <- make_contract_data()
  expect_all_refuse(x[0, ], "row|label")
  expect_all_refuse(as.data.frame(x)[0], "column|feature")
  for (invalid in list(NULL, mean, list(1, "a"), array(1, c(3, 3, 3)), letters, 1i)) {
    expect_all_refuse(invalid, "`(x|clusters|tree)`")
  }
})

test_that("a bad column is named", {
  frame <- as.data.frame(make_contract_data())
  expect_all_refuse(transform(frame, b = paste0(b, ",5")), '"b".*decimal comma')
  expect_all_refuse(
    transform(frame, b = factor(b %% 2)), '"b"',
    except = c("describe_clusters", "find_clusters")
  )
  for (value in c(NA, NaN, Inf)) {
    frame$b[[7]] <- value
    tolerant <- c("pairwise_distances", "bootstrap_branches", if (is.na(value)) skip_gaps)
    expect_all_refuse(frame, 'row 7.*"b"', except = tolerant)
  }
})

test_that("every form of a table gives the same answer", {
  skip_if_not_installed("bit64")
  skip_if_not_installed("data.table")
  skip_if_not_installed("haven")
  skip_if_not_installed("readr")
  x <- make_contract_data()
  frame <- as.data.frame(x)
  classed <- tibble::tibble(
    a = bit64::as.integer64(frame$a),
    b = haven::labelled_spss(frame$b, c(refused = -99), na_values = -99),
    c = structure(frame$c, format.stata = "%9.0g")
  )
  forms <- list(
    integer = array(as.integer(x), dim(x), dimnames(x)), frame = frame, classed = classed,
    data.table = data.table::as.data.table(frame), literal = I(frame),
    readr = readr::read_csv(I(readr::format_csv(frame)), show_col_types = FALSE),
    odd_names = stats::setNames(frame, c("{stop('a')}", "<b> \u00e9 %s", "`c` \\"))
  )
  expect_same_numbers(x, c(contract_calls, contract_options), forms)
})

test_that("dates, times and logicals count as their numbers, from every reader", {
  skip_if_not_installed("data.table")
  skip_if_not_installed("haven")
  skip_if_not_installed("readr")
  skip_if_not_installed("readxl")
  x <- make_contract_data()
  x <- cbind(x, yes = seq_len(60) %% 3 == 0)
  table <- data.frame(
    a = as.Date("1970-01-01") + x[, "a"], b = .POSIXct(x[, "b"], "UTC"),
    c = readr::parse_time(format(.POSIXct(x[, "c"], "UTC"), "%H:%M:%S")),
    yes = x[, "yes"] == 1
  )
  csv <- withr::local_tempfile(fileext = ".csv")
  sav <- withr::local_tempfile(fileext = ".sav")
  readr::write_csv(table, csv)
  haven::write_sav(table, sav)
  fread <- data.table::fread(csv)
  fread$c <- data.table::as.ITime(fread$c)
  # Gower's distance reads a logical as present or absent, and a number as a quantity.
  calls <- c(contract_calls, contract_options[names(contract_options) != "gower"])
  # These refuse a date unless `features` names it.
  calls <- calls[!names(calls) %in% c("prepare_features", "find_clusters", "robust")]
  expect_same_numbers(x, calls, list(
    readr = readr::read_csv(csv, show_col_types = FALSE), haven = haven::read_sav(sav),
    data.table = fread
  ))

  workbook <- readxl::readxl_example("deaths.xlsx")
  sheets <- lapply(1:2, readxl::read_excel, path = workbook, range = "C5:F15")
  people <- do.call(rbind, sheets)
  expect_true(is.logical(people[[2]]) && inherits(people[[3]], "POSIXct"))
  calls <- calls[names(calls) != "starts"]
  expect_same_numbers(sapply(people, as.double), calls, list(readxl = people))
})

test_that("a reader's blank column is omitted, and a mixed or user-missing one named", {
  skip_if_not_installed("haven")
  frame <- tibble::as_tibble(make_contract_data())
  replace_b <- function(column) replace(frame, "b", list(column))
  # readr, readxl and data.table all deliver an empty column as logical.
  for (name in c("fit_kmeans", "fit_gmm", "fit_hdbscan", "choose_k", "find_clusters")) {
    expect_identical(
      cluster_labels(try_call(contract_calls[[name]], replace_b(NA))),
      cluster_labels(try_call(contract_calls[[name]], frame[-2]))
    )
  }
  expect_all_refuse(replace_b(as.list(frame$b)), '"b".*list')
  expect_all_refuse(replace_b(replace(frame$b, 7, "n/a")), '"b".*"n/a"')
  coded <- haven::labelled_spss(replace(frame$b, 7, -99), na_values = -99)
  expect_all_refuse(
    replace_b(coded), 'row 7.*"b"',
    except = c("pairwise_distances", "bootstrap_branches", skip_gaps)
  )
})

test_that("degenerate data gives a printable result or a classed error", {
  withr::local_pdf(NULL)
  x <- make_contract_data()
  cases <- list(
    one_row = x[1, , drop = FALSE], two_rows = x[1:2, ], three_rows = x[c(1, 21, 41), ],
    one_column = x[, 1], constant = x * 0 + 5, constant_column = cbind(x, d = 1),
    duplicated = x[rep(c(1, 21, 41), 20), ], wide = t(x)[c(1:3, 1:3), ] + 1:6,
    tiny = x * 1e-300, huge = x * 1e300, small = x * 1e-100, large = x * 1e100,
    same_names = `colnames<-`(x, c("a", "a", ""))
  )
  for (case in names(cases)) {
    for_each_call(cases[[case]], function(result, name) {
      if (is_refusal(result)) result <- conditionMessage(result)
      if (inherits(result, "ggplot")) result <- ggplot2::layer_data(result)
      shown <- utils::capture.output(print(result))
      expect_gt(length(shown), 0, label = paste(name, case))
    })
  }
})

test_that("a matrix of distances is not taken for features", {
  expect_all_refuse(as.matrix(dist(make_contract_data())), "as.dist.*I\\(")
})

test_that("a dist is taken with the data's answer, or refused", {
  x <- make_contract_data()
  labels <- function(fit) cluster_labels(fit, if (inherits(fit, "hclust")) 5)
  for (name in c("fit_hclust", "fit_dbscan", "fit_hdbscan", "fit_pam", "fit_leiden")) {
    expected <- labels(get_contract_results()[[name]])
    from_dist <- try_call(contract_calls[[name]], dist(x))
    expect_identical(labels(from_dist), expected, info = name)
  }
  for (name in c("fit_kmeans", "fit_gmm", "fit_pca")) {
    expect_true(is_refusal(try_call(contract_calls[[name]], dist(x))), info = name)
  }
  expect_all_refuse(structure(dist(x), Size = 61L), "dist")
  expect_all_refuse(replace(dist(x), 5, NA), "dist")
})

test_that("every predict() matches columns by name, and refuses rows scaled apart", {
  x <- make_contract_data()
  fits <- c("fit_pca", "fit_kmeans", "fit_gmm", "fit_dbscan", "fit_hdbscan", "fit_pam")
  for (name in c(fits, "fit_leiden", "fit_spectral", "find_clusters")) {
    fit <- get_contract_results()[[name]]
    expect_identical(predict(fit, x[, 3:1]), predict(fit, x), info = name)
    expect_refused(predict(fit, x[, -2]), "columns", '"b"')
    scaled <- try_call(contract_calls[[name]], scale(x))
    expect_refused(predict(scaled, scale(x[41:60, ])), "scale", "on its own")
  }
})
