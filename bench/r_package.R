#!/usr/bin/env Rscript
# Times the R package beside the command line on the same counts, in alternation, and prints the ratio of the medians.
# Both write the whole result. The command line reads its file, where the package copies a matrix that R already has.
# Usage: r_package.R RESEED_BINARY COUNTS.h5 [SEEDS [REPEATS]]
args <- commandArgs(trailingOnly = TRUE)
args <- replace(c(NA, NA, "100", "3"), seq_along(args), args)
counts <- Seurat::Read10X_h5(args[2])
invisible(loadNamespace("reseed"))

contenders <- list(
  command_line = function(folder) {
    words <- shQuote(c("run", args[2], "--seeds", args[3], "-o", folder))
    stopifnot(system2(args[1], words, stdout = FALSE, stderr = FALSE) == 0)
  },
  package = function(folder) reseed::run(counts, seeds = args[3], output = folder, verbose = FALSE)
)

measure <- function(contender) {
  folder <- tempfile()
  on.exit(unlink(folder, recursive = TRUE))
  time <- system.time(contender(folder))
  c(wall = time[["elapsed"]], cpu = sum(time) - time[["elapsed"]])
}

seconds <- apply(replicate(as.integer(args[4]), vapply(contenders, measure, c(wall = 0, cpu = 0))), 1:2, median)
cat(sprintf("%d cells, %s seeds; median seconds of %s\n", ncol(counts), args[3], args[4]))
print(round(cbind(seconds, ratio = seconds[, "package"] / seconds[, "command_line"]), 2))
