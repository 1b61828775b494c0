library(testthat)
library(reseed)

test_check("reseed")
