find_package(hwy REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)

reseed_layer(pipeline core)
target_link_libraries(reseed_pipeline PRIVATE hwy::hwy $<BUILD_INTERFACE:Eigen3::Eigen>)
# Eigen's own vector code would sum in an order that depends on the processor built for.
target_compile_definitions(reseed_pipeline PRIVATE EIGEN_DONT_VECTORIZE)
