# reseed_layer(pipeline core)
