# reseed_layer(io core)
