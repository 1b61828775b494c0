find_package(Boost REQUIRED CONFIG)

reseed_layer(stability core pipeline)
target_link_libraries(reseed_stability PRIVATE $<BUILD_INTERFACE:Boost::headers>)
