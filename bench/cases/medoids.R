speed_case(
  "pam", "PAM, 2,000 x 50, k = 8",
  against = "`pam`", target = 10,
  data = function() overlapping_groups(2000, 50, 8),
  peer = function(x) cluster::pam(x, 8),
  ours = function(x) fit_pam(x, 8),
  agree = function(peer, ours) {
    identical(peer$id.med, ours$id.med) && identical(peer$clustering, ours$clustering)
  }
)

scale_case(
  "pam-sampled", "Sampled PAM, 1,000,000 x 20, k = 10",
  limit_gb = 1, rows = 1e6,
  data = function(rows) overlapping_groups(rows, 20, 10),
  ours = function(x) fit_pam(x, 10, variant = "sampled")
)
