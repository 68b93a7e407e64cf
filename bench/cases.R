# Loads the package, the tools and the declared cases.

library(steadyclust)
for (file in c("data.R", "timing.R", "document.R")) source(file.path("bench", file))

speed_cases <- list()
scale_cases <- list()

speed_case <- function(name, title, against, target, data, peer, ours, agree) {
  speed_cases[[name]] <<- as.list(environment())
}

scale_case <- function(name, title, limit_gb, rows, data, ours) {
  scale_cases[[name]] <<- as.list(environment())
}

for (file in list.files("bench/cases", "\\.R$", full.names = TRUE)) source(file)
