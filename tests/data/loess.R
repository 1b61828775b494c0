#!/usr/bin/env Rscript
# Writes loess.tsv: what R fits to inputs with no ties, with many, and with so many that local fits are singular.
# Usage, in this folder: Rscript loess.R
set.seed(1)
inputs <- list(
  smooth = rnorm(120),
  tied = log10(rgeom(150, 0.08) + 1),
  singular = rep(1:9, 6),
  small = runif(20)
)
fits <- lapply(names(inputs), function(case) {
  x <- round(inputs[[case]], 4)
  y <- round(x + sin(2 * x) + rnorm(length(x), sd = 0.2), 4)
  data.frame(case, x, y, fitted = suppressWarnings(loess(y ~ x, span = 0.3))$fitted)
})
write.table(do.call(rbind, fits), "loess.tsv", sep = "\t", quote = FALSE, row.names = FALSE)
