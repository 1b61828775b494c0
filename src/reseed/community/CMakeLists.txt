find_package(hwy REQUIRED)

reseed_layer(community core)
target_link_libraries(reseed_community PRIVATE hwy::hwy)
