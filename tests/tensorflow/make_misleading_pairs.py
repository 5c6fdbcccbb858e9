"""Saves, with Keras 2, models whose files list their layers in different orders.

Usage: make_misleading_pairs.py FOLDER. As in make_pairs.py, each weight holds a number of its own.
"""

import os
import sys

import keras
import numpy as np
from keras import layers as L
from make_pairs import QUICK, SLOW, register


@register
class Heads(L.Layer):
    """A checkpoint and a .keras file keep a dictionary's order, and the other formats sort it."""

    def __init__(self, **settings):
        super().__init__(**settings)
        self.heads = {"price": L.Dense(2), "age": L.Dense(2)}

    def call(self, x):
        return self.heads["price"](x) - self.heads["age"](x)


@register
class Tuned(L.Layer):
    """An .h5 file lists the frozen layer last, which puts the two in the order of their numbers."""

    def __init__(self, **settings):
        super().__init__(**settings)
        head, base = L.Dense(2), L.Dense(2, trainable=False)
        self.base, self.head = base, head

    def call(self, x):
        return self.head(self.base(x))


def dictionary(x):
    return Heads()(x)


def frozen_part(x):
    return Tuned()(x)


def branches(x):
    """Keras lists the longer branch first, and the converter for TensorFlow.js does not."""
    return L.Add()([L.Dense(2)(x), L.Dense(2)(L.Dense(2)(x))])


def shared(x):
    """A .keras file gives a shared layer no key in the second model, so the next layer has its key."""
    both = L.Dense(2, name="both")
    for own in ("left", "right"):
        x = keras.Sequential([keras.Input((2,)), both, L.Dense(2, name=own)])(x)
    return x


OTHER_ENDINGS = {dictionary: [".h5", ".export"], shared: []}

for make in (dictionary, frozen_part, branches, shared):
    keras.backend.clear_session()
    given = keras.Input((2,))
    model = keras.Model(given, make(given))
    for number, weight in enumerate(model.weights, 1):
        weight.assign(np.full(weight.shape, number, "float32"))
    folder = os.path.join(sys.argv[1], make.__name__)
    os.makedirs(folder)
    for ending in (".keras", ".ckpt", *OTHER_ENDINGS.get(make, [".h5"])):
        {**QUICK, **SLOW}[ending](model, os.path.join(folder, "first" + ending))
