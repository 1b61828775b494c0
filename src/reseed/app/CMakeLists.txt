# reseed_layer(app experiment stability)
