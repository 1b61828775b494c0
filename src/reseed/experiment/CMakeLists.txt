reseed_layer(experiment io community pipeline)
