"""Saves ordinary models in every format, for pairing.test.js. Usage: make_ordinary_pairs.py FOLDER.

It runs under Keras 2 and Keras 3. Each model is trained for a step, and each weight is then filled
with a number of its own. The model is saved as it was first built, as it was built again in the same
process, which renumbers its layers, and reloaded.
"""

import os
import shutil
import sys

import keras
import numpy as np
import tensorflow as tf
from keras import layers as L
from make_pairs import QUICK, SLOW, register, save, save_tflite


def mlp():
    layers = [L.Dense(16, "relu"), L.Dropout(0.1), L.Dense(8, "relu"), L.Dense(3, "softmax")]
    return keras.Sequential([keras.Input((6,)), *layers])


def even_mlp():
    layers = [L.Dense(8, "relu"), L.Dense(8, "relu"), L.Dense(8, "relu"), L.Dense(1)]
    return keras.Sequential([keras.Input((6,)), *layers])


def named_mlp():
    layers = [L.Dense(8, "relu", name="first"), L.Dense(8, "relu", name="second")]
    return keras.Sequential([keras.Input((6,)), *layers, L.Dense(2, name="logits")], name="net")


def cnn():
    layers = [L.Conv2D(4, 3, activation="relu"), L.MaxPooling2D()]
    layers += [L.Conv2D(8, 3, activation="relu"), L.Conv2D(8, 3, activation="relu"), L.Flatten()]
    return keras.Sequential([keras.Input((16, 16, 3)), *layers, L.Dense(8, "relu"), L.Dense(10)])


def normalized_cnn():
    layers = []
    for filters in (4, 8, 8):
        layers += [L.Conv2D(filters, 3), L.BatchNormalization(), L.ReLU()]
    head = [L.GlobalAveragePooling2D(), L.Dense(5)]
    return keras.Sequential([keras.Input((9, 9, 3)), *layers, *head])


def lstm():
    layers = [L.Embedding(20, 6), L.LSTM(5, return_sequences=True), L.LSTM(4), L.Dense(7, "relu")]
    return keras.Sequential([keras.Input((5,), batch_size=1), *layers, L.Dense(1)])


def bidirectional():
    layers = [L.Embedding(20, 6), L.Bidirectional(L.LSTM(5, return_sequences=True))]
    layers += [L.Bidirectional(L.LSTM(3)), L.Dense(7, "relu"), L.Dense(1)]
    return keras.Sequential([keras.Input((5,), batch_size=1), *layers])


def functional():
    wide, deep = keras.Input((5,)), keras.Input((7,))
    towers = [L.Dense(4, "relu")(wide), L.Dense(4, "relu")(L.Dense(9, "relu")(deep))]
    both = L.Concatenate()(towers)
    return keras.Model([wide, deep], [L.Dense(1)(both), L.Dense(3)(both)])


def autoencoder():
    encoder = keras.Sequential([keras.Input((12,)), L.Dense(8, "relu"), L.Dense(3, "relu")])
    decoder = keras.Sequential([keras.Input((3,)), L.Dense(8, "relu"), L.Dense(12)])
    x = keras.Input((12,))
    return keras.Model(x, decoder(encoder(x)))


def siamese():
    tower = keras.Sequential([keras.Input((6,)), L.Dense(8, "relu"), L.Dense(4, "relu")])
    left, right = keras.Input((6,)), keras.Input((6,))
    return keras.Model([left, right], L.Dense(1)(L.Subtract()([tower(left), tower(right)])))


@register
class TransformerBlock(L.Layer):
    def __init__(self, **settings):
        super().__init__(**settings)
        self.att = L.MultiHeadAttention(2, 3)
        self.ffn = keras.Sequential([L.Dense(12, "relu"), L.Dense(8)])
        self.layernorm1 = L.LayerNormalization()
        self.layernorm2 = L.LayerNormalization()

    def call(self, inputs):
        x = self.layernorm1(inputs + self.att(inputs, inputs))
        return self.layernorm2(x + self.ffn(x))


def transformer():
    x = keras.Input((5,))
    y = L.GlobalAveragePooling1D()(TransformerBlock()(L.Embedding(20, 8)(x)))
    return keras.Model(x, L.Dense(2)(L.Dense(6, "relu")(y)))


@register
class Classifier(keras.Model):
    def __init__(self, **settings):
        super().__init__(**settings)
        self.conv1 = L.Conv2D(4, 3, activation="relu")
        self.flatten = L.Flatten()
        self.d1 = L.Dense(16, "relu")
        self.d2 = L.Dense(10)

    def call(self, x):
        return self.d2(self.d1(self.flatten(self.conv1(x))))


def transfer():
    base = keras.applications.MobileNetV2((32, 32, 3), 0.35, include_top=False, weights=None)
    base = keras.Model(base.input, base.get_layer("block_2_add").output, name="mobilenet")
    base.trainable = False
    x = keras.Input((32, 32, 3))
    y = L.GlobalAveragePooling2D()(base(x, training=False))
    return keras.Model(x, L.Dense(3)(L.Dropout(0.2)(L.Dense(12, "relu")(y))))


def inception():
    """As in keras.applications.InceptionV3, the frozen base has unnamed layers side by side."""
    x = y = keras.Input((6, 6, 4))
    for _ in range(2):
        branches = []
        for depth in (1, 3, 2):
            branch = y
            for _ in range(depth):
                branch = L.BatchNormalization()(L.Conv2D(4, 1, use_bias=False)(branch))
            branches.append(branch)
        y = L.Add()(branches)
    base = keras.Model(x, y, name="base")
    base.trainable = False
    return keras.Sequential([keras.Input((6, 6, 4)), base, L.GlobalAveragePooling2D(), L.Dense(3)])


def unet():
    def block(x):
        y = x
        for _ in range(2):
            y = L.BatchNormalization()(L.Conv2D(4, 3, padding="same")(y))
        return L.Add()([y, L.Conv2D(4, 1)(x)])

    x = keras.Input((4, 4, 4))
    skip = block(x)
    y = L.Conv2DTranspose(4, 3, 2, "same")(block(L.MaxPooling2D()(skip)))
    return keras.Model(x, block(L.Add()([y, skip])))


def seq2seq():
    source, target = keras.Input((3, 4)), keras.Input((3, 4))
    decoder = L.LSTM(4, return_sequences=True, unroll=True)
    encoded = L.RNN([L.LSTMCell(4), L.LSTMCell(4)], return_sequences=True, unroll=True)(source)
    y = decoder(target, initial_state=L.LSTM(4, return_state=True, unroll=True)(encoded)[1:])
    for _ in range(2):
        y = L.TimeDistributed(L.Dense(4))(y)
    return keras.Model([source, target], y)


def two_towers():
    def tower():
        layers = [L.Embedding(5, 4), L.Flatten(), L.Dense(8), L.Dropout(0.1), L.Dense(8)]
        return keras.Sequential([keras.Input((2,)), *layers])

    items, users = tower(), tower()
    user, item = keras.Input((2,)), keras.Input((2,))
    return keras.Model([user, item], L.Dense(8)(L.Multiply()([users(user), items(item)])))


MODELS = [mlp, even_mlp, named_mlp, cnn, normalized_cnn, lstm, bidirectional, functional]
MODELS += [autoencoder, siamese, transformer, Classifier, transfer, inception]
MODELS += [unet, seq2seq, two_towers]


def trained(make):
    model = make()
    shapes = [(6, 6, 1)] if make is Classifier else [each.shape[1:] for each in model.inputs]
    inputs = [np.ones((1, *shape), "float32") for shape in shapes]
    given = inputs if len(inputs) > 1 else inputs[0]
    model.compile("adam", keras.losses.MeanSquaredError())
    model.fit(given, tf.nest.map_structure(np.zeros_like, model(given)), verbose=0)
    for number, weight in enumerate(model.weights, 1):
        weight.assign(np.full(weight.shape, number, "float32"))
    return model


def write_model(make, folder):
    os.makedirs(folder)
    keras.backend.clear_session()
    refused = []
    for title in ("first", "again", "reloaded"):
        is_new = title != "reloaded"
        model = trained(make) if is_new else keras.models.load_model(f"{folder}/first.keras")
        save(model, f"{folder}/{title}", {**QUICK, **SLOW, ".tflite": save_tflite}, refused)
    for name in refused:
        shutil.rmtree(f"{folder}/{name}", ignore_errors=True)
        if os.path.isfile(f"{folder}/{name}"):
            os.remove(f"{folder}/{name}")


for each in MODELS:
    write_model(each, f"{sys.argv[1]}/{each.__name__.lower()}")
