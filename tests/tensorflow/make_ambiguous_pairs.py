"""Saves, with Keras 2, the files that no pairing can settle. Usage: make_ambiguous_pairs.py FOLDER.

Each kind has the folders `x` and `y`, with two files `a` and `b` of one model. The two folders list
the same names, shapes and places, but their weights need different pairs.
"""

import os
import sys

import keras
import numpy as np


def layers(*, is_reversed=False, names=(None, None)):
    """Gives the layers that hold 1 and 2. Their numbers come from the order of their making."""
    order = [1, 0] if is_reversed else [0, 1]
    made = {at: keras.layers.Dense(2, use_bias=False, name=names[at]) for at in order}
    for at, layer in made.items():
        with keras.backend.name_scope(layer.name):
            layer.build((None, 2))
        layer.kernel.assign(np.full((2, 2), at + 1, "float32"))
    return made[0], made[1]


def chain(*members, name="net"):
    return keras.Sequential([keras.Input((2,)), *members], name=name)


def save_arrays(weights):
    np.savez("b.npz", **{weight.name: weight.numpy() for weight in weights})


def sorted_names(is_y):
    """The layers were numbered anew, and the writer has sorted their names."""
    chain(*layers()).save("a.keras")
    save_arrays(sorted(chain(*layers(is_reversed=is_y)).weights, key=lambda weight: weight.name))


def other_order(is_y):
    """Either the layers were made in another order, or the writer has listed them in one."""
    chain(*layers()).save("a.keras")
    weights = chain(*layers(is_reversed=is_y)).weights
    save_arrays(weights if is_y else weights[::-1])


def nested_beside_plain(is_y):
    """A .weights.h5 file does not say whether a layer comes before a nested model or after it."""
    one, two = layers()
    model = chain(chain(one, name="inner"), two) if is_y else chain(one, chain(two, name="inner"))
    model.save_weights("a.weights.h5")
    save_arrays(model.weights)


def attributes(is_y):
    """One file has only the attributes, and the other only the names."""
    block = keras.layers.Layer(name="block")
    for attribute, layer in zip(["encoder", "decoder"][:: -1 if is_y else 1], layers()):
        setattr(block, attribute, layer)
    model = chain(block)
    model.save_weights("a.weights.h5")
    model.save_weights("b.h5")


def frozen_inside(is_y):
    """An .h5 file lists a nested model's frozen layers last, as if they had been put last."""
    one, two = layers(is_reversed=not is_y)
    one.trainable = not is_y
    model = chain(chain(one, two, name="inner"))
    model.save_weights("a.weights.h5")
    model.save_weights("b.h5")


def namesakes(is_y):
    """An .h5 file has a shared layer twice, just as it has two layers of one name."""
    one, two = layers(names=("dense", "dense"))
    chain(chain(one, name="left"), chain(one, name="right")).save_weights("a.weights.h5")
    chain(chain(one, name="left"), chain(two if is_y else one, name="right")).save_weights("b.h5")


root = os.path.abspath(sys.argv[1])
for kind in (sorted_names, other_order, nested_beside_plain, attributes, frozen_inside, namesakes):
    for title in "xy":
        folder = os.path.join(root, kind.__name__, title)
        os.makedirs(folder)
        os.chdir(folder)
        keras.backend.clear_session()
        kind(title == "y")
