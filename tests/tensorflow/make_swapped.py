"""Writes two exports of one class, with two lines of its `__init__` swapped. Usage: make_swapped.py FOLDER.

tests/fixtures/cases/pairs has them, from Keras 3.
"""

import sys

import keras
import numpy as np


class Autoencoder(keras.Model):
    def __init__(self, attributes):
        super().__init__()
        for attribute in attributes:
            setattr(self, attribute, keras.layers.Dense(2))

    def call(self, x):
        return self.decoder(self.encoder(x))


for name, attributes in {
    "attributes": ["encoder", "decoder"],
    "attributes_reordered": ["decoder", "encoder"],
}.items():
    keras.backend.clear_session()
    model = Autoencoder(attributes)
    model(np.zeros((1, 2), "float32"))
    for number, weight in enumerate([*model.encoder.weights, *model.decoder.weights], 1):
        weight.assign(np.full(weight.shape, number, "float32"))
    model.export(f"{sys.argv[1]}/{name}_export")
