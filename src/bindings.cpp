// The one translation unit of bindings/, so that the Rcpp headers are compiled once.
// Makevars passes each file of that directory with -include.
