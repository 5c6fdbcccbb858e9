"""Saves a model for each Keras layer that has weights. Usage: keras_layers.py FOLDER.

Each weight is filled with a number of its own, and names.json has the weight's path for each number.
"""

import inspect
import json
import os
import sys

import keras
import numpy as np
from keras import layers as L

FLAT, STEPS, PICTURE, VOLUME, FILM = (4,), (4, 4), (4, 4, 4), (4, 4, 4, 4), (2, 4, 4, 4, 4)
ON_ONE_INPUT = [
    *[(FLAT, L.Dense(2)), (FLAT, L.Dense(2, use_bias=False))],
    *[(FLAT, L.EinsumDense("ab,bc->ac", 2, bias_axes="c")), (FLAT, L.Embedding(4, 2))],
    *[(STEPS, kind(2, 2)) for kind in [L.Conv1D, L.Conv1DTranspose, L.SeparableConv1D]],
    *[(PICTURE, kind(2, 2)) for kind in [L.Conv2D, L.Conv2DTranspose, L.SeparableConv2D]],
    *[(VOLUME, kind(2, 2)) for kind in [L.Conv3D, L.Conv3DTranspose]],
    *[(STEPS, L.DepthwiseConv1D(2)), (PICTURE, L.DepthwiseConv2D(2)), (FLAT, L.PReLU())],
    *[
        (FLAT, L.BatchNormalization(**unused))
        for unused in [{}, {"scale": False}, {"center": False}]
    ],
    *[
        (FLAT, L.LayerNormalization(**unused))
        for unused in [{}, {"scale": False}, {"center": False}]
    ],
    *[(FLAT, L.GroupNormalization(2)), (FLAT, L.GroupNormalization(2, scale=False))],
    *[(FLAT, L.RMSNormalization()), (FLAT, L.Normalization())],
    *[(STEPS, kind(2)) for kind in [L.LSTM, L.GRU, L.SimpleRNN]],
    *[(STEPS, L.RNN(cell(2))) for cell in [L.LSTMCell, L.GRUCell, L.SimpleRNNCell]],
    (STEPS, L.RNN(L.StackedRNNCells([L.LSTMCell(2), L.GRUCell(2)]))),
    *[(PICTURE, L.ConvLSTM1D(2, 2)), (VOLUME, L.ConvLSTM2D(2, 2)), (FILM, L.ConvLSTM3D(2, 2))],
    *[(STEPS, L.Bidirectional(L.GRU(2))), (STEPS, L.TimeDistributed(L.Dense(2)))],
    *[(FLAT, L.ReversibleEmbedding(4, 2, tie_weights=tied)) for tied in [True, False]],
    *[
        ((16, 1), L.STFTSpectrogram(mode, frame_length=8, window=None))
        for mode in ["log", "real", "imag"]
    ],
    (FLAT, L.SpectralNormalization(L.Dense(2))),
]
ON_TWO_INPUTS = [
    *[L.Attention(use_scale=True), L.Attention(score_mode="concat"), L.AdditiveAttention()],
    *[L.Attention(use_scale=True, score_mode="concat"), L.MultiHeadAttention(2, 2)],
    *[L.MultiHeadAttention(2, 2, use_bias=False), L.GroupQueryAttention(2, 2, 1)],
]
# These hold the weights of another framework's module, under that framework's names.
FOREIGN = {L.JaxLayer, L.FlaxLayer, L.TorchModuleWrapper, L.TFSMLayer}


def adds_weights(kind):
    own = [base for base in kind.__mro__ if issubclass(base, L.Layer) and base is not L.Layer]
    return any("self.add_weight(" in inspect.getsource(base) for base in own)


def model_of(shape, call):
    x = keras.Input(shape)
    return keras.Model(x, call(x))


def on_itself(layer):
    return lambda x: layer([x, x]) if isinstance(layer, L.Attention) else layer(x, x)


os.chdir(sys.argv[1])
models = [model_of(*each) for each in ON_ONE_INPUT]
models += [model_of(STEPS, on_itself(layer)) for layer in ON_TWO_INPUTS]
names = {}
for model in models:
    for number, weight in enumerate(model.weights, 1):
        weight.assign(np.full(weight.shape, number, weight.dtype))
    name = model.layers[-1].name
    names[name] = {number: weight.path for number, weight in enumerate(model.weights, 1)}
    model.save(f"{name}.keras")
    model.save_weights(f"{name}.weights.h5")

covered = {type(layer) for model in models for layer in model._flatten_layers()}
kinds = {kind for kind in vars(L).values() if inspect.isclass(kind) and issubclass(kind, L.Layer)}
missing = [kind.__name__ for kind in kinds - covered - FOREIGN if adds_weights(kind)]
with open("names.json", "w") as out:
    json.dump({"names": names, "missing": missing}, out)
