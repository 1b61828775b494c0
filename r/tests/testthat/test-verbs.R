test_that("sweep still serves as base::sweep", {
  table <- matrix(1:6, 2)
  local_function <- function(a, b) a * b
  expect_identical(sweep(table, 2, 1:3), base::sweep(table, 2, 1:3))
  expect_identical(sweep(STATS = 1:2, x = table, MARGIN = 1, FUN = "/"), table / 1:2)
  expect_identical(sweep(table, M = 1, S = 1:2, FUN = "local_function"), table * 1:2)
  expect_identical(lapply(list(table), sweep, 1, 1:2)[[1]], table - 1:2)
  expect_identical(do.call(sweep, list(table, 1, 1:2)), table - 1:2)
})

test_that("a sweep holds the runs of each setting", {
  result <- quick(sweep, counts, resolution = c(0.4, 0.8), dims = c(10, 30), replicates = 2)
  runs <- result$runs[result$runs$condition == "original", ]
  expect_identical(nrow(runs), 12L)
  chosen <- runs$run[runs$resolution == 0.8 & runs$dims == 30 & runs$clustering_seed == 1]
  expect_identical(result$labels[[as.character(chosen)]], reference$labels$seed_1)
})

test_that("perturbed runs lack some cells", {
  result <- quick(perturb, counts, kinds = "cells", keep = 0.5, replicates = 2, replicate_seeds = 2)
  run <- as.character(result$runs$run[result$runs$condition == "cells"][1])
  expect_equal(mean(is.na(result$labels[[run]])), 0.5, tolerance = 0.01)
})

test_that("labels are compared in any form", {
  labels <- quick(run, counts, resolution = 3)$labels
  expected <- compare(labels, verbose = FALSE)
  expect_gt(expected$summary$agreement$cii, 0)
  file <- withr::local_tempfile(fileext = ".csv")
  utils::write.csv(labels, file, row.names = FALSE)
  as_matrix <- as.matrix(data.frame(labels, row.names = "cell"))
  for (form in list(file, as_matrix)) expect_identical(compare(form, verbose = FALSE)$cells, expected$cells)
  expect_s3_class(compare(file, data = counts[, 400:1], only = "markers", verbose = FALSE)$markers, "data.frame")
  expect_refusal(compare(labels[c(1, 1, 2), ]), "a name of its own")
  expect_refusal(compare(1:3), "must be a table")
})

test_that("a study takes results and folders", {
  folder <- withr::local_tempdir()
  fine <- quick(run, counts, resolution = 3, output = folder)
  result <- study(list(coarse = reference, folder), verbose = FALSE)
  expect_identical(as.character(result$datasets$dataset), c("coarse", folder))
  expect_equal(result$datasets$cii, c(reference$summary$agreement$cii, fine$summary$agreement$cii))
  expect_refusal(study(list(counts)), "not a result")
})

test_that("R's random state is untouched", {
  withr::local_seed(1)
  before <- .Random.seed
  show_report(quick(run, simulate_counts(cells = 200)$counts), viewer = identity)
  expect_identical(.Random.seed, before)
})

test_that("progress is shown, and an interrupt stops the job and spares the session", {
  interrupt_self <- function() {
    tools::pskill(Sys.getpid(), tools::SIGINT)
    Sys.sleep(1)
    FALSE
  }
  skip_if_not(tryCatch(interrupt_self(), interrupt = function(condition) TRUE), "a background job ignores interrupts")
  withr::local_options(reseed.progress = TRUE)
  folder <- withr::local_tempdir()
  interrupt_at_bar <- function(message) {
    if (grepl("\\[#+ *\\] [0-9]+/[0-9]+", conditionMessage(message))) tools::pskill(Sys.getpid(), tools::SIGINT)
    invokeRestart("muffleMessage")
  }
  outcome <- tryCatch(
    withCallingHandlers(run(counts, seeds = 2000, output = folder), message = interrupt_at_bar),
    interrupt = function(condition) "interrupted"
  )
  expect_identical(outcome, "interrupted")
  expect_false(file.exists(file.path(folder, "summary.json")))
  expect_same_runs(quick(run, counts, output = folder))
})
