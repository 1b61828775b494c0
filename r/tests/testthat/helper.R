# With this many types in so few cells, the clusters depend on the seed and on every setting.
simulated <- simulate_counts(cells = 400, n_genes = 600, types = 25, depth = 1200)
counts <- simulated$counts

# A short, silent job.
quick <- function(verb, ..., seeds = 3, only = "agreement") verb(..., seeds = seeds, only = only, verbose = FALSE)

reference <- quick(run, counts)
stopifnot(reference$summary$agreement$cii > 0)

expect_same_runs <- function(result, expected = reference) {
  testthat::expect_identical(result$labels, expected$labels)
  testthat::expect_identical(result$cells, expected$cells)
}

expect_refusal <- function(code, words) testthat::expect_error(code, words, class = "reseed_input_error", fixed = TRUE)

silently <- function(code) suppressWarnings(suppressMessages(code))

neighbors <- function(object, ...) silently(Seurat::FindNeighbors(object, ..., verbose = FALSE))
clusters <- function(object, ...) silently(Seurat::FindClusters(object, ..., verbose = FALSE))

# A Seurat object as far as its principal components, made once.
embedded <- local({
  object <- NULL
  function() {
    testthat::skip_if_not_installed("Seurat")
    if (is.null(object)) {
      made <- silently(Seurat::CreateSeuratObject(counts, meta.data = simulated$metadata))
      made <- Seurat::NormalizeData(made, verbose = FALSE)
      made <- Seurat::FindVariableFeatures(made, nfeatures = 400, verbose = FALSE)
      object <<- silently(Seurat::RunPCA(Seurat::ScaleData(made, verbose = FALSE), verbose = FALSE))
    }
    object
  }
})

replay_of <- function(object, ...) get_result(quick(audit, object, ...))$summary$replay

# The path in an environment variable, or a skip.
path_from <- function(variable, what) {
  testthat::skip_if_not(file.exists(Sys.getenv(variable)), paste(variable, "does not name", what))
  Sys.getenv(variable)
}

real_data <- function(...) file.path(path_from("RESEED_REAL_DATA", "the folder of real data"), ...)
