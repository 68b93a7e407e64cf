# The works that methods paragraphs cite, by the key that stands in the text.

cited_works <- c(
  "Bakk and Vermunt 2016" = "Bakk, Z. and Vermunt, J. K. (2016). Robustness of stepwise
    latent class modeling with continuous distal outcomes. Structural Equation Modeling,
    23, 20-31.",
  "Campello et al. 2013" = "Campello, R. J. G. B., Moulavi, D. and Sander, J. (2013).
    Density-based clustering based on hierarchical density estimates. Lecture Notes in
    Computer Science, 7819, 160-172.",
  "Ester et al. 1996" = "Ester, M., Kriegel, H.-P., Sander, J. and Xu, X. (1996). A
    density-based algorithm for discovering clusters in large spatial databases with
    noise. Proceedings of KDD-96, 226-231.",
  "Fraley and Raftery 2002" = "Fraley, C. and Raftery, A. E. (2002). Model-based
    clustering, discriminant analysis, and density estimation. Journal of the American
    Statistical Association, 97, 611-631.",
  "Goodman 1974" = "Goodman, L. A. (1974). Exploratory latent structure analysis using
    both identifiable and unidentifiable models. Biometrika, 61, 215-231.",
  "Hartigan and Wong 1979" = "Hartigan, J. A. and Wong, M. A. (1979). Algorithm AS 136: a
    k-means clustering algorithm. Applied Statistics, 28, 100-108.",
  "Hennig 2007" = "Hennig, C. (2007). Cluster-wise assessment of cluster stability.
    Computational Statistics and Data Analysis, 52, 258-271.",
  "Huang et al. 2015" = "Huang, H., Liu, Y., Yuan, M. and Marron, J. S. (2015).
    Statistical significance of clustering using soft thresholding. Journal of
    Computational and Graphical Statistics, 24, 975-993.",
  "Hubert and Arabie 1985" = "Hubert, L. and Arabie, P. (1985). Comparing partitions.
    Journal of Classification, 2, 193-218.",
  "John et al. 2020" = "John, C. R., Watson, D., Russ, D., Goldmann, K., Ehrenstein, M.,
    Pitzalis, C., Lewis, M. and Barnes, M. (2020). M3C: Monte Carlo reference-based
    consensus clustering. Scientific Reports, 10, 1816.",
  "Kaufman and Rousseeuw 1990" = "Kaufman, L. and Rousseeuw, P. J. (1990). Finding Groups
    in Data. New York: Wiley.",
  "Kimes et al. 2017" = "Kimes, P. K., Liu, Y., Hayes, D. N. and Marron, J. S. (2017).
    Statistical significance for hierarchical clustering. Biometrics, 73, 811-821.",
  "Liu et al. 2008" = "Liu, Y., Hayes, D. N., Nobel, A. and Marron, J. S. (2008).
    Statistical significance of clustering for high-dimension, low-sample size data.
    Journal of the American Statistical Association, 103, 1281-1293.",
  "MacQueen 1967" = "MacQueen, J. (1967). Some methods for classification and analysis of
    multivariate observations. Proceedings of the Fifth Berkeley Symposium on Mathematical
    Statistics and Probability, 1, 281-297.",
  "Magland and Barnett" = "Magland, J. F. and Barnett, A. H. (2015). Unimodal clustering
    using isotonic regression: ISO-SPLIT. arXiv:1508.04841.",
  "McLachlan 1987" = "McLachlan, G. J. (1987). On bootstrapping the likelihood ratio test
    statistic for the number of components in a normal mixture. Applied Statistics, 36,
    318-324.",
  "Monti et al. 2003" = "Monti, S., Tamayo, P., Mesirov, J. and Golub, T. (2003).
    Consensus clustering. Machine Learning, 52, 91-118.",
  "Murtagh and Legendre 2014" = "Murtagh, F. and Legendre, P. (2014). Ward's hierarchical
    agglomerative clustering method: which algorithms implement Ward's criterion? Journal
    of Classification, 31, 274-295.",
  "Ng et al. 2002" = "Ng, A. Y., Jordan, M. I. and Weiss, Y. (2002). On spectral
    clustering: analysis and an algorithm. Advances in Neural Information Processing
    Systems, 14, 849-856.",
  "Rousseeuw 1987" = "Rousseeuw, P. J. (1987). Silhouettes: a graphical aid to the
    interpretation and validation of cluster analysis. Journal of Computational and
    Applied Mathematics, 20, 53-65.",
  "Senbabaoglu et al. 2014" = "Senbabaoglu, Y., Michailidis, G. and Li, J. Z. (2014).
    Critical limitations of consensus clustering in class discovery. Scientific Reports,
    4, 6207.",
  "Shimodaira 2004" = "Shimodaira, H. (2004). Approximately unbiased tests of regions
    using multistep-multiscale bootstrap resampling. Annals of Statistics, 32,
    2616-2641.",
  "Sneath and Sokal 1973" = "Sneath, P. H. A. and Sokal, R. R. (1973). Numerical Taxonomy.
    San Francisco: Freeman.",
  "Tibshirani et al. 2001" = "Tibshirani, R., Walther, G. and Hastie, T. (2001).
    Estimating the number of clusters in a data set via the gap statistic. Journal of the
    Royal Statistical Society B, 63, 411-423.",
  "Traag et al. 2019" = "Traag, V. A., Waltman, L. and van Eck, N. J. (2019). From Louvain
    to Leiden: guaranteeing well-connected communities. Scientific Reports, 9, 5233.",
  "Vermunt 2010" = "Vermunt, J. K. (2010). Latent class modeling with covariates: two
    improved three-step approaches. Political Analysis, 18, 450-469."
)

# The citation of a method, by the first pattern that its description matches.
method_citations <- c(
  "spectral" = "Ng et al. 2002", "leiden" = "Traag et al. 2019",
  "hartigan-wong" = "Hartigan and Wong 1979", "k-means" = "MacQueen 1967",
  "ward('s|\\S* linkage)" = "Murtagh and Legendre 2014",
  "linkage" = "Sneath and Sokal 1973",
  "medoids" = "Kaufman and Rousseeuw 1990", "hdbscan" = "Campello et al. 2013",
  "dbscan" = "Ester et al. 1996", "latent class" = "Goodman 1974",
  "gaussian mixture" = "Fraley and Raftery 2002"
)

cite_method <- function(description) {
  is_match <- vapply(names(method_citations), grepl, NA, tolower(description))
  if (!any(is_match)) {
    return(description)
  }
  citation <- method_citations[is_match][[1]]
  if (endsWith(description, ")")) {
    sub(")$", paste0("; ", citation, ")"), description)
  } else {
    paste0(description, " (", citation, ")")
  }
}

select_report_references <- function(methods) {
  is_cited <- vapply(
    names(cited_works), grepl, NA, methods, fixed = TRUE, useBytes = TRUE
  )
  gsub("\\s+", " ", unname(cited_works[is_cited]))
}
