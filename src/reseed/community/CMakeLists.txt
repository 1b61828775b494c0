reseed_layer(community core)
