# Rscript tools/install-packages.R GROUP ...
# Installs the missing packages and programs of those groups. It fails if a required
# package cannot be installed, and lists the optional ones that cannot.

read_dependencies <- function(fields) {
  entries <- unlist(strsplit(read.dcf("DESCRIPTION", fields), ","))
  trimws(sub("\\(.*", "", entries))
}

suggested <- read_dependencies("Suggests")
groups <- list(
  package = list(required = read_dependencies(c("Imports", "LinkingTo"))),
  demo = list(required = "ISLR2", optional = c("cluster", "dbscan", "rmarkdown")),
  test = list(required = c("testthat", "withr"), optional = suggested),
  vignettes = list(required = suggested),
  bench = list(
    required = c(suggested, "fastcluster", "mlbench", "scran", "sigclust"),
    optional = c("poLCAParallel", "quitefastmst")
  ),
  develop = list(required = c("lintr", "remotes", "roxygen2")),
  site = list(required = c(suggested, "pkgdown"))
)
bioconductor_packages <- c(
  "ALL", "Biobase", "bluster", "ComplexHeatmap", "ConsensusClusterPlus", "edgeR", "limma",
  "S4Vectors", "scran", "SingleCellExperiment", "SummarizedExperiment"
)

find_missing_packages <- function(packages) {
  Filter(function(package) !nzchar(system.file(package = package)), unique(packages))
}

find_missing_programs <- function(programs) programs[!nzchar(Sys.which(programs))]

# Debian's own R takes Debian's binary packages, which saves an hour of compiling.
install_from_debian <- function(packages, programs) {
  is_root <- identical(Sys.info()[["effective_user"]], "root")
  is_debian <- R.home() == "/usr/lib/R" && nzchar(Sys.which("apt-get"))
  if (!is_root || !is_debian || length(c(packages, programs)) == 0) {
    return(invisible())
  }
  system2("apt-get", c("update", "-qq"))
  prefix <- ifelse(packages %in% bioconductor_packages, "r-bioc-", "r-cran-")
  available <- system2("apt-cache", c("pkgnames", "r-"), stdout = TRUE)
  debs <- c(intersect(paste0(prefix, tolower(packages)), available), programs)
  if (length(debs) > 0) {
    system2(
      "apt-get", c("install", "-y", "-qq", "--no-install-recommends", debs),
      env = "DEBIAN_FRONTEND=noninteractive", stdout = FALSE
    )
  }
}

# Adds `programs` to the conda environment that holds this R, if there is one.
install_from_conda <- function(programs) {
  prefix <- dirname(dirname(R.home()))
  clients <- Sys.which(c(Sys.getenv(c("MAMBA_EXE", "CONDA_EXE")), "micromamba", "conda"))
  clients <- clients[nzchar(clients)]
  is_conda <- dir.exists(file.path(prefix, "conda-meta")) && length(clients) > 0
  if (is_conda && length(programs) > 0) {
    system2(clients[[1]], c(
      "install", "-y", "-q", "-p", shQuote(prefix), "-c", "conda-forge", programs
    ))
  }
}

configure_source_builds <- function() {
  if (identical(unname(getOption("repos")["CRAN"]), "@CRAN@")) chooseCRANmirror(ind = 1)
  options(Ncpus = parallel::detectCores(), timeout = max(300, getOption("timeout")))
  # Some current packages, aricode among them, assume R 4.3's default of C++17.
  if (getRversion() < "4.3" && length(tools::makevars_user()) == 0) {
    makevars <- tempfile()
    writeLines("CXX += -std=gnu++17", makevars)
    Sys.setenv(R_MAKEVARS_USER = makevars)
  }
  # fs, which rmarkdown and testthat depend on, otherwise needs the system's libuv.
  if (nzchar(Sys.which("cmake"))) Sys.setenv(USE_BUNDLED_LIBUV = "1")
}

install_from_source <- function(packages) {
  if (length(packages) == 0) {
    return(invisible())
  }
  # RcppParallel and fs build their bundled libraries with CMake.
  if (length(find_missing_packages(c("RcppParallel", "fs"))) > 0) {
    install_from_conda(find_missing_programs("cmake"))
  }
  # conda's R comes without the zlib headers, which data.table, haven and readxl include.
  if (any(c("data.table", "haven", "readxl") %in% packages)) install_from_conda("zlib")
  configure_source_builds()
  from_bioconductor <- intersect(packages, bioconductor_packages)
  from_cran <- c(
    setdiff(packages, from_bioconductor),
    if (length(from_bioconductor) > 0) find_missing_packages("BiocManager")
  )
  if (length(from_cran) > 0) install.packages(from_cran)
  if (length(from_bioconductor) > 0) {
    try(BiocManager::install(from_bioconductor, update = FALSE, ask = FALSE))
  }
}

if (file.access(.libPaths()[[1]], 2) != 0) {
  user_library <- strsplit(Sys.getenv("R_LIBS_USER"), .Platform$path.sep)[[1]][[1]]
  dir.create(user_library, recursive = TRUE, showWarnings = FALSE)
  .libPaths(user_library)
}

group_names <- match.arg(commandArgs(TRUE), names(groups), several.ok = TRUE)
packages <- unlist(groups[group_names], use.names = FALSE)
required <- unlist(lapply(groups[group_names], `[[`, "required"), use.names = FALSE)
programs <- c(
  character(), if ("rmarkdown" %in% packages) "pandoc",
  if ("vignettes" %in% group_names) "pngquant"
)
install_from_debian(find_missing_packages(packages), find_missing_programs(programs))
install_from_conda(find_missing_programs(programs))
install_from_source(find_missing_packages(packages))

if (length(find_missing_packages(required)) > 0) {
  stop("Could not install ", toString(find_missing_packages(required)), call. = FALSE)
}
if (length(find_missing_packages(packages)) > 0) {
  message(
    "These optional packages could not be installed on R ", getRversion(), ": ",
    toString(find_missing_packages(packages))
  )
}
