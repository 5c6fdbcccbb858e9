"""Saves a model in each mode of `model.quantize`. Usage: make_quantized.py FOLDER [MODE...].

MODE.json has the weights that the quantized layers compute with, which are found by feeding each
layer one 1 at a time. Some weights are square, so that their shapes do not show along which axes
their scales run, and some have odd sizes, which int4 pads. tests/fixtures/cases/quantized has some
of these files, and its `older` folder is from Keras 3.13, with a `group_size` of 1.
"""

import json
import os
import sys

import keras
import numpy as np
import tensorflow as tf
from keras import layers as L


@keras.saving.register_keras_serializable()
class Block(L.Layer):
    """A config says nothing of the layers inside this one."""

    def __init__(self, **settings):
        super().__init__(**settings)
        self.up = L.EinsumDense("abc,cde->abde", (None, 3, 2), name="up")
        self.down = L.Dense(5, name="down")

    def build(self, shape):
        self.up.build(shape)
        self.down.build((*shape[:2], 6))

    def call(self, x):
        return self.down(keras.ops.reshape(self.up(x), (-1, 4, 6)))


def make():
    keras.utils.set_random_seed(1)
    ids = keras.Input((4,), dtype="int32")
    reversible = getattr(L, "ReversibleEmbedding", None)
    embed = reversible(7, 5, False, name="emb") if reversible else L.Embedding(7, 5, name="emb")
    x = keras.Input((4, 5))
    y = L.MultiHeadAttention(2, 2, value_dim=3, name="att")(x, x)
    y = L.EinsumDense("abc,cde->abed", (4, 2, 2), bias_axes="d", name="ein")(y)
    y = L.Dense(4, use_bias=False, name="square")(L.Reshape((4, 4))(y))
    body = keras.Model(x, L.Dense(1, name="one")(Block(name="block")(y)), name="body")
    return keras.Model(ids, body(embed(ids))), embed, body


def config_for(mode, embed, body):
    quantizers = keras.quantizers
    if mode == "int4_channels":
        return quantizers.Int4QuantizationConfig(block_size=None)
    if mode == "int4_groups":
        return quantizers.Int4QuantizationConfig(block_size=2)
    calibration = {
        "dataset": [np.random.default_rng(0).integers(0, 7, 64)],
        "tokenizer": len,
        "num_samples": 8,
        "sequence_length": 4,
        "group_size": 2,
        "quantization_layer_structure": {"pre_block_layers": [embed], "sequential_blocks": [body]},
    }
    if mode == "awq":
        return quantizers.AWQConfig(**calibration)
    return quantizers.GPTQConfig(**calibration, weight_bits=int(mode[4:]), activation_order=True)


def kernel_of(layer, shape):
    equation = getattr(layer, "equation", "abc,cd->abd")
    given, kernel, result = equation.replace("->", ",").split(",")
    sizes = [shape[kernel.index(axis)] if axis in kernel else 1 for axis in given]
    offset = np.array(layer(tf.zeros(sizes)))
    total = np.zeros(shape)
    for x in np.eye(np.prod(sizes), dtype="float32").reshape(-1, *sizes):
        total += np.einsum(f"{given},{result}->{kernel}", x, layer(tf.constant(x)) - offset)
    return total


def weights_in_effect(embed, shapes):
    weights = {"emb/embeddings": embed(np.arange(7))} if embed.quantization_mode else {}
    if weights and hasattr(embed, "reverse_embeddings"):
        weights["emb/reverse_embeddings"] = embed(np.eye(5, dtype="float32"), reverse=True)
    for layer, shape in shapes.items():
        weights[f"{layer.name}/kernel"] = kernel_of(layer, shape)
    arrays = {name: np.array(values, "float64").round(7) for name, values in weights.items()}
    return {name: [each.shape, each.ravel().tolist()] for name, each in arrays.items()}


def save(mode):
    model, embed, body = make()
    layers = [each for each in body._flatten_layers() if isinstance(each, (L.Dense, L.EinsumDense))]
    shapes = {layer: tuple(layer.kernel.shape) for layer in layers}
    if mode in ("int8", "int4", "float8"):
        model.quantize(mode)
    elif mode != "float":
        config = config_for(mode, embed, body)
        model.quantize(config.mode, config=config)
        # Keras cannot put layers into a config.
        config.quantization_layer_structure = None
    model.save(f"{mode}.keras")
    model.save_weights(f"{mode}.weights.h5")
    model.export(f"{mode}_export", verbose=False)
    tf.train.Checkpoint(model=model).write(f"{mode}.ckpt")
    with open(f"{mode}.json", "w") as file:
        json.dump(weights_in_effect(embed, shapes), file)


MODES = "float int8 int4 int4_channels int4_groups float8 gptq2 gptq4 gptq8 awq"
os.chdir(sys.argv[1])
for each in sys.argv[2:] or MODES.split():
    save(each)
