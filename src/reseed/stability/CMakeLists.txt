# reseed_layer(stability core)
