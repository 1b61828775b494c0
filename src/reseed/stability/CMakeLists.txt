find_package(Boost REQUIRED CONFIG)
find_package(hwy REQUIRED)

reseed_layer(stability core pipeline)
target_link_libraries(reseed_stability PRIVATE hwy::hwy $<BUILD_INTERFACE:Boost::headers>)
