"""Two steps around the updates of normalization.test.js. Usage: normalization.py save|predict FOLDER.

`save` stores a model with a Normalization in each format, and as `new.keras` with other statistics.
`predict` records what each model in the folder `updated` predicts. It runs under Keras 2 and 3.
"""

import json
import os
import sys

import keras
import numpy as np
import tensorflow as tf

INPUTS = np.array([[100, 90]], "float32")


def build(mean):
    keras.backend.clear_session()
    layer = keras.layers.Normalization()
    layer.adapt(np.random.default_rng(0).normal(mean, mean, (50, 2)).astype("float32"))
    return keras.Sequential([keras.Input((2,)), layer, keras.layers.Dense(2)])


def save():
    old = build(1)
    old.save("model.keras")
    old.save("model.h5")
    old.export("export")
    names = ["model.keras", "model.h5", "export"]
    if keras.__version__.startswith("2."):
        old.save("saved_model")
        names.append("saved_model")
    new = build(100)
    new.save("new.keras")
    return {"names": names, "expected": new(INPUTS).numpy()[0].tolist()}


def predict_with(path):
    if not os.path.isdir(path):
        return keras.models.load_model(path)(INPUTS)
    loaded = tf.saved_model.load(path)
    return next(iter(loaded.signatures["serving_default"](tf.constant(INPUTS)).values()))


def predict():
    names = os.listdir("updated")
    return {name: predict_with(f"updated/{name}").numpy()[0].tolist() for name in names}


os.chdir(sys.argv[2])
answer = {"save": save, "predict": predict}[sys.argv[1]]()
with open(f"{sys.argv[1]}.json", "w") as out:
    json.dump(answer, out)
