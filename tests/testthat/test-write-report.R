skip_without_pandoc <- function() {
  testthat::skip_if_not_installed("rmarkdown")
  testthat::skip_if_not(rmarkdown::pandoc_available("2.0"), "Pandoc is absent")
}

# On one line, without the head and the embedded images.
read_page <- function(file) {
  lines <- sub("base64,[^\"]*", "", readLines(file, encoding = "UTF-8"), perl = TRUE)
  paste(
    trimws(lines[grep("<body", lines, fixed = TRUE)[[1]]:length(lines)]), collapse = " "
  )
}

test_that("a report is one file with the verdict first, in which names stay text", {
  skip_without_pandoc()
  names <- c("<script>alert(1)</script>", "`r stop()` | $x$ *b* ![](a.png) @me \\")
  table <- stats::setNames(as.data.frame(make_three_groups()), names)
  withr::local_seed(1)
  result <- find_clusters(
    table, k = 1:4, reps = 10, outcomes = list("<i>" = rep(1:2, 45))
  )
  result <- relabel_clusters(result, c("</table>" = 2))
  output_directory <- withr::local_tempdir("100% of {it} ")
  file <- file.path(output_directory, "my report.html")
  before <- list(.Random.seed, getwd(), grDevices::dev.list())
  expect_silent(returned <- write_report(result, file, "1. It's <b>: #1"))
  expect_identical(list(.Random.seed, getwd(), grDevices::dev.list()), before)
  expect_identical(returned, file)
  expect_identical(
    list.files(output_directory, all.files = TRUE, no.. = TRUE), "my report.html"
  )

  page <- read_page(file)
  expect_match(
    page, "3 separated groups.*<img.*How many groups.*Methods.*References"
  )
  expect_false(
    grepl("<script|<b>|<i>|<em>|<code|<link|href=|src=\"(?!data:)", page, perl = TRUE)
  )
  expect_match(page, "Hennig, C. \\(2007.*Magland, J. F. and Barnett")
  texts <- c("&lt;script&gt;alert(1)", names[[2]], "&lt;/table&gt;", "&lt;b&gt;: #1</h1>")
  for (text in texts) expect_match(page, text, fixed = TRUE)
})

test_that("a report warns of an outcome once, and keeps the mode of the earlier one", {
  skip_without_pandoc()
  result <- withr::with_seed(1, find_clusters(iris, 1:3, k = 2, outcomes = "Sepal.Width"))
  file <- withr::local_tempfile(fileext = ".html", lines = "earlier")
  Sys.chmod(file, "600")
  mode <- file.mode(file)
  expect_length(capture_warnings(write_report(result, file)), 1)
  expect_match(read_page(file), "Sepal.Width (no test: it is a feature)", fixed = TRUE)
  expect_identical(file.mode(file), mode)
})

test_that("a failure leaves the earlier report whole, and nothing else", {
  skip_without_pandoc()
  result <- withr::with_seed(1, find_clusters(faithful, k = 2, reps = 5))
  output_directory <- withr::local_tempdir()
  file <- file.path(output_directory, "report.html")
  writeLines("earlier", file)
  broken <- result
  broken$data <- broken$data[1:5, ]
  expect_error(write_report(broken, file), class = "steadyclust_error")
  expect_identical(readLines(file), "earlier")
  expect_identical(
    list.files(output_directory, all.files = TRUE, no.. = TRUE), "report.html"
  )

  expect_refused(write_report(result, output_directory), "file", "directory")
  expect_refused(
    write_report(result, file.path(output_directory, "a", "b.html")), "file", "not exist"
  )
  expect_refused(
    write_report(result, file.path(output_directory, "data.csv")), "file", "html"
  )
  expect_refused(write_report(faithful, file), "type", "result")
})

test_that("Word and PDF reports have real tables, in which names stay text", {
  skip_if_not_installed("rmarkdown")
  skip_without_pandoc()
  names <- c("<b>a</b> & 100% _b_", "\\input{x} $y$ `r 1` #2 \u03b1")
  table <- stats::setNames(faithful, names)
  rownames(table) <- paste0("patient", seq_len(nrow(table)))
  fit <- fit_gmm(table, 1:2, "EEI")
  output_directory <- withr::local_tempdir()
  file <- write_report(fit, file.path(output_directory, "a.docx"), "1. \\bf Title")
  html <- file.path(output_directory, "a.html")
  rmarkdown::pandoc_convert(file, "html", output = html, options = c("-s", "--wrap=none"))
  page <- read_page(html)
  expect_match(page, "Model fit.*<table.*BIC.*Classification.*<table.*Entropy was")
  expect_match(page, "&lt;b&gt;a&lt;/b&gt; &amp; 100% _b_", fixed = TRUE)
  expect_match(page, names[[2]], fixed = TRUE)
  expect_no_match(page, "patient")

  skip_if_not(has_program("pdflatex") && has_program("pdftotext"), "LaTeX is absent")
  file <- write_report(fit, file.path(output_directory, "a.pdf"), "1. \\bf Title")
  text <- paste(
    system2("pdftotext", c(shQuote(file), "-"), stdout = TRUE), collapse = " "
  )
  for (expected in c("1. \\bf Title", "<b>a</b> & 100% _b_", "\\input{x} $y$")) {
    expect_match(text, expected, fixed = TRUE, useBytes = TRUE)
  }
})

test_that("a failed render leaves no file", {
  skip_if_not_installed("rmarkdown")
  skip_without_pandoc()
  build_directory <- withr::local_tempdir()
  expect_refused(run_program(rmarkdown::pandoc_exec(), "--no-such"), "render", "pandoc")
  file <- file.path(build_directory, "a.docx")
  expect_error(write_report(fit_hclust(faithful), file, x = iris[1:4], k = 2))
  expect_length(list.files(build_directory, all.files = TRUE, no.. = TRUE), 0)
})

test_that("every result has a methods paragraph, and knits as tables without row names", {
  skip_if_not_installed("knitr")
  x <- make_contract_data()
  rownames(x) <- paste0("patient", seq_len(nrow(x)))
  previous_format <- knitr::opts_knit$get("out.format")
  knitr::opts_knit$set(out.format = "markdown")
  withr::defer(knitr::opts_knit$set(out.format = previous_format))
  for (result in get_contract_results()) {
    if (is.object(result) &&
      grepl("^steady_(?!features)", class(result)[[1]], perl = TRUE)) {
      expect_match(
        methods_paragraph(result), ".{20}\\. The analysis used",
        label = class(result)[[1]]
      )
    }
  }
  fit <- fit_gmm(x, 2:3, "EEI")
  for (result in list(
    fit_table(fit), fit_pca(x), silhouette_widths(fit, x), cluster_agreement(fit, fit),
    assign_clusters(fit, x, x), describe_clusters(fit, x), test_split(x, reps = 5)
  )) {
    markdown <- as.character(knitr::knit_print(result))
    expect_match(markdown, "| :--", fixed = TRUE)
    expect_no_match(markdown, "patient")
  }
})

test_that("methods say who set k, cite the method, and state the printout's caveats", {
  withr::local_seed(1)
  x <- matrix(rnorm(120), 60)
  result <- find_clusters(x, k = 5, FUN = fit_kmeans, reps = 10)
  paragraph <- methods_paragraph(result)
  expect_match(paragraph, "5, was set by the analyst", fixed = TRUE)
  for (caveat in format_verdict_sentences(result)) {
    expect_match(paragraph, caveat, fixed = TRUE)
  }
  expect_match(attr(paragraph, "references"), "Hartigan, J. A.", all = FALSE)
  expect_match(methods_paragraph(fit_gmm(faithful, 1:2, "EII")), "largest G tried")
  outlier <- consensus_cluster(rbind(x, 50), fit_hclust, 2:3, reps = 10)
  expect_match(methods_paragraph(outlier), "Monti.*not tested.*only 1 row")
})

test_that("a table that is wider than a page is split, under the same labels", {
  table <- new_text_table("Item", "a", rep("123456.789", 20), paste("Class", 1:20))
  lines <- format_markdown_table(table, page_width = 108)
  expect_length(grep("^\\| a \\|", lines), 3)
  expect_identical(
    sum(lengths(gregexpr("123456", grep("^\\| a", lines, value = TRUE)))), 20L
  )
  fits <- data.frame(model = "EEI", G = 1:2, AIC = "123456.789", BIC = "123456.789")
  expect_length(grep("^\\| EEI \\| 2 \\|", format_markdown_table(fits, 24)), 2)
})

test_that("the R Markdown and Quarto templates run the same code", {
  read_code <- function(...) {
    lines <- readLines(system.file(..., package = "steadyclust", mustWork = TRUE))
    lines <- lines[grep("Put your own table", lines):length(lines)]
    grep("^(```|#[|])", lines, value = TRUE, invert = TRUE)
  }
  for (name in c("clusters", "latent-profiles", "subtypes")) {
    expect_identical(
      read_code("quarto", paste0(name, ".qmd")),
      read_code("rmarkdown", "templates", name, "skeleton", "skeleton.Rmd")
    )
  }
})

test_that("the templates knit, and HTML headers are aligned with their numbers", {
  skip_if_not_installed("rmarkdown")
  skip_without_pandoc()
  skip_if_not_installed("survival")
  withr::local_preserve_seed()
  # The plots have tests of their own.
  knitr::opts_hooks$set(fig.cap = function(options) replace(options, "eval", FALSE))
  withr::defer(knitr::opts_hooks$delete("fig.cap"))
  for (name in c("clusters", "latent-profiles", "subtypes")) {
    draft <- rmarkdown::draft(
      file.path(withr::local_tempdir(), "a.Rmd"), name, "steadyclust", edit = FALSE
    )
    format <- rmarkdown::html_document(
      self_contained = FALSE, theme = NULL, mathjax = NULL
    )
    page <- read_page(rmarkdown::render(draft, format, quiet = TRUE, envir = new.env()))
    expect_match(page, "<table.*We clustered \\d+ observations")
    expect_match(page, 'th[align="right"] { text-align: right; }', fixed = TRUE)
  }
})

test_that("a weighted fit's report has weighted shares, and its methods say so", {
  withr::local_seed(1)
  x <- make_three_groups()
  weights <- rep(c(8, 1, 1), each = 30)
  for (fit_weighted in list(fit_kmeans, fit_gmm)) {
    fit <- fit_weighted(x, 3, weights = weights)
    expect_match(build_size_blocks(new_study(fit)), "Weighted share.*30 \\| 80")
    expect_match(methods_paragraph(fit), "sampling weights")
  }
  analysis <- find_clusters(x, k = 3, weights = weights, reps = 2)
  expect_match(methods_paragraph(analysis), "sampling weights")
  expect_no_match(methods_paragraph(fit_kmeans(x, 3)), "weights")
})
