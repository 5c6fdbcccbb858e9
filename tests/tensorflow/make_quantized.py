"""Writes tests/fixtures/cases/quantized with Keras 3. Usage: make_quantized.py FOLDER.

The weights are square, so their shapes do not show along which axes their scales run.
"""

import json
import os
import sys

import keras
import numpy as np


def make():
    ids = keras.Input((4,), dtype="int32")
    x = keras.layers.Embedding(4, 4, name="emb")(ids)
    x = keras.layers.MultiHeadAttention(2, 2, name="att")(x, x)
    x = keras.layers.EinsumDense("abc,dce->abed", (4, 2, 2), bias_axes="d", name="ein")(x)
    x = keras.layers.Reshape((4, 4))(x)
    return keras.Model(ids, keras.layers.Dense(4, name="out")(x))


def quantized_weights(model):
    """Gives each quantized weight with its scales, which are shaped to divide it."""
    for layer in model._flatten_layers():
        if hasattr(layer, "embeddings_scale"):
            yield layer._embeddings, layer.embeddings_scale.numpy()[:, None]
        elif hasattr(layer, "equation"):
            yield layer._kernel, np.array(layer._adjust_scale_for_dequant(layer.kernel_scale))
        elif hasattr(layer, "kernel_scale"):
            yield layer._kernel, layer.kernel_scale.numpy()


os.chdir(sys.argv[1])
keras.utils.set_random_seed(1)
model = make()
model.save("float.keras")
model.quantize("int8")
model.save("int8.keras")
model.save_weights("int8.weights.h5")
model.export("int8_export", verbose=False)
with open("dequantized.json", "w") as file:
    values = {
        weight.path: (weight.numpy().astype("float32") / scales).ravel().tolist()
        for weight, scales in quantized_weights(model)
    }
    json.dump(values, file)

model = make()
model.quantize("int4")
model.save("int4.keras")
model.save_weights("int4.weights.h5")
