# Rscript bench/kernels.R [--dry]
# Each hot kernel's share of one core's peak, at each instruction set of this machine.

for (file in c("timing.R", "document.R")) source(file.path("bench", file))

get_r_config <- function(name) tools::Rcmd(c("config", name), stdout = TRUE)
program <- tempfile()
status <- system(paste(
  get_r_config("CXX17"), get_r_config("CXX17STD"), get_r_config("CXX17FLAGS"),
  "-Isrc -Ibench -include support/strict_math.h bench/kernels.cpp src/simd/*.cpp",
  "src/support/huge_pages.cpp -o", program
))
stopifnot(status == 0)

readings <- sapply(get_simd_levels(), function(level) {
  lines <- system2(program, stdout = TRUE, env = paste0("STEADYCLUST_SIMD=", level))
  stats::setNames(as.double(sub(".*\t", "", lines)), sub("\t.*", "", lines))
})
kernels <- setdiff(rownames(readings), "peak")
text <- c(
  table_head("kernel", colnames(readings)),
  table_row("peak, billions of operations a second", round(readings["peak", ] / 1e9)),
  vapply(kernels, function(kernel) {
    table_row(kernel, sprintf("%.0f%%", 100 * readings[kernel, ]))
  }, "")
)
writeLines(text)
if (!"--dry" %in% commandArgs()) write_section("kernels", text)
