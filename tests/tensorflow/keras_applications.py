"""Saves one model of each family in keras.applications, with random weights, like keras_zoo.py.

`keras_applications.py FOLDER [NAME...]` writes NAME.keras and zoo.json.
"""

import json
import os
import sys

import keras
import numpy as np
from keras_zoo import described

# The smallest side of a picture that each takes.
SIDES = {
    **dict.fromkeys(["ConvNeXtTiny", "DenseNet121", "EfficientNetB0", "EfficientNetV2B0"], 32),
    **dict.fromkeys(["MobileNet", "MobileNetV2", "MobileNetV3Small", "NASNetMobile"], 32),
    **dict.fromkeys(["ResNet50", "ResNet50V2", "VGG16"], 32),
    **dict.fromkeys(["InceptionResNetV2", "InceptionV3", "Xception"], 75),
}


def calibrate(model, pictures):
    """Untrained, a deep model predicts the same for every picture, which would prove nothing."""
    for layer in model.layers:
        if isinstance(layer, keras.layers.BatchNormalization):
            layer.momentum = 0.0
            # This keeps most units on, so that rounding errors do not grow from layer to layer.
            layer.beta.assign(np.full(layer.beta.shape, 1.5, "float32"))
    model(pictures, training=True)


def is_lacking(layer):
    is_own = type(layer).__module__.startswith("keras.src.applications")
    return is_own or getattr(layer, "groups", 1) > 1


def save(name):
    keras.backend.clear_session()
    keras.utils.set_random_seed(0)
    shape = (SIDES[name], SIDES[name], 3)
    build = getattr(keras.applications, name)
    model = build(weights=None, input_shape=shape, classes=10)
    pictures = np.random.uniform(0, 255, (16, *shape)).astype("float32")
    calibrate(model, pictures)
    model.save(f"{name}.keras")
    refused = [layer.name for layer in model.layers if is_lacking(layer)]
    if refused:
        return {"files": [f"{name}.keras"], "refused": refused}
    outputs = model(pictures[:2], training=False)
    return {
        "files": [f"{name}.keras"],
        "inputs": described(pictures[:2]),
        "outputs": described(outputs),
    }


os.chdir(sys.argv[1])
zoo = {name: save(name) for name in sys.argv[2:] or SIDES}
with open("zoo.json", "w") as out:
    json.dump(zoo, out)
