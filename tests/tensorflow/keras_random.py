"""Saves Keras models whose layers and settings are drawn at random, in Keras 2 or 3.

`keras_random.py FOLDER SEED COUNT` writes each model before and after one step of training against
zeros, and random.json, which has its inputs, its predictions and the loss of that step.
"""

import json
import os
import random
import sys

import keras
import numpy as np
import tensorflow as tf
from keras import layers as L
from keras_zoo import IS_KERAS_3, described, randomize

LEARNING_RATE = 0.05
BATCH = 4
pick = random.choice
# The fused kernel of Keras 2 corrects a variance for the size of the batch, which shows in so small a one.
UNFUSED = {} if IS_KERAS_3 else {"fused": False}


def coin():
    return random.random() < 0.5


def sizes(rank, most):
    return tuple(random.randint(1, most) for _ in range(rank))


def activation():
    functions = [tf.nn.relu, tf.nn.swish, tf.nn.softmax, tf.nn.leaky_relu, tf.nn.elu]
    layers = [L.LeakyReLU(0.1), L.ReLU(0.7), L.Softmax(1)]
    return pick([None, "tanh", "gelu", "hard_sigmoid", pick(functions), pick(layers)])


def window(rank):
    spacing = pick(["strides", "strides", "dilation_rate"])
    return {
        "kernel_size": sizes(rank, 3),
        spacing: sizes(rank, 4 if spacing == "strides" else 2),
        "padding": pick(["valid", "same"]),
        "use_bias": coin(),
        "activation": activation(),
    }


def dense(x):
    regularizer = pick([None, keras.regularizers.L1L2(0.01, 0.02)])
    return L.Dense(pick([1, 3]), activation(), coin(), kernel_regularizer=regularizer)(x)


def convolution(x):
    rank = len(x.shape) - 2
    settings = window(rank)
    if rank == 1 and coin():
        settings["padding"] = "causal"
    return getattr(L, f"Conv{rank}D")(2, **settings)(x)


def transposed(x):
    rank = len(x.shape) - 2
    settings = window(rank)
    settings.pop("dilation_rate", None)
    return getattr(L, f"Conv{rank}DTranspose")(2, **settings)(x)


def depthwise(x):
    settings = {"padding": pick(["valid", "same"]), "depth_multiplier": pick([1, 2])}
    shape = sizes(2, 3), pick([1, 2, 3])
    return pick([L.DepthwiseConv2D(*shape, **settings), L.SeparableConv2D(2, *shape, **settings)])(
        x
    )


def pooling(x):
    rank = len(x.shape) - 2
    kind = getattr(L, f"{pick(['Max', 'Average'])}Pooling{rank}D")
    size = sizes(rank, 3)
    # The CPU backend of TensorFlow.js has a wrong gradient for other windows of this layer.
    if kind is L.MaxPooling3D:
        size = (*size[:2], size[1])
    return kind(size, sizes(rank, 4), pick(["valid", "same"]))(x)


def resizing(x):
    rank = len(x.shape) - 2
    kind = pick(["ZeroPadding", "Cropping", "UpSampling"])
    amounts = sizes(rank, 2) if kind == "UpSampling" else tuple(sizes(2, 2) for _ in range(rank))
    return getattr(L, f"{kind}{rank}D")(amounts[0] if rank == 1 else amounts)(x)


def recurrent(x):
    settings = {"return_sequences": coin(), "use_bias": coin()}
    cells = [L.LSTMCell(2), L.LSTMCell(2), L.SimpleRNNCell(2)]
    layer = pick([L.LSTM(2, **settings), L.GRU(2, reset_after=False, **settings)])
    return pick([layer, L.Bidirectional(layer), L.RNN(cells, return_sequences=coin())])(x)


def distributed(x):
    inner = pick([L.Dense(2), L.PReLU(), L.BatchNormalization(trainable=False)])
    return L.TimeDistributed(inner)(x)


def some_axis(x):
    return pick([-1, random.randrange(1, len(x.shape))])


def batch_normalization(x):
    layer = L.BatchNormalization(some_axis(x), 0.5, pick([1e-3, 0.1]), trainable=coin(), **UNFUSED)
    is_inference = coin()
    # TensorFlow.js cannot gather the statistics of a layer that lacks gamma or beta.
    if not layer.trainable or (is_inference and not IS_KERAS_3):
        layer.scale, layer.center = coin(), coin()
    return layer(x, training=False) if is_inference else layer(x)


def normalization(x):
    axis = pick([None, some_axis(x), tuple(range(1, len(x.shape)))])
    if coin():
        return L.Normalization(axis, mean=0.5, variance=3.0, invert=coin())(x)
    layer = L.Normalization(axis)
    layer.adapt(np.ones((2, *x.shape[1:]), "float32"))
    return layer(x)


def layer_normalization(x):
    return L.LayerNormalization(some_axis(x), 0.1)(x)


def arithmetic(x):
    constant = pick([1.5, np.linspace(1, 2, x.shape[-1], dtype="float32")])
    return pick([lambda: x + constant, lambda: x * constant, lambda: x / constant, lambda: 2 - x])()


def cosine(x):
    size = pick([1, 1e-4, 1e-8])
    other = L.Rescaling(size)(L.Activation("sigmoid")(x))
    return L.Dot(-1, normalize=True)([L.Rescaling(size, size)(x), other])


def base(x):
    """A nested model as in transfer learning: frozen or not, and called with training=False or not."""
    is_inference = coin()
    y = start = keras.Input(x.shape[1:])
    y = L.BatchNormalization(momentum=0.5, **UNFUSED)(L.Dense(2, kernel_regularizer="l2")(y))
    if is_inference and not IS_KERAS_3:
        y = L.Dropout(0.5)(y)
    model = keras.Model(start, y)
    model.trainable = coin()
    if coin():
        model.layers[1].trainable = coin()
    return model(x, training=False) if is_inference else model(x)


def scalar(x):
    return pick([L.Flatten(), L.Reshape((1, 1)), L.Rescaling(2.0)])(x)


ANY_RANK = [dense, batch_normalization, batch_normalization, normalization, arithmetic, base]
SPATIAL = [convolution, convolution, transposed, pooling]
BY_RANK = {
    1: [scalar],
    2: [*ANY_RANK, layer_normalization, cosine],
    3: [*ANY_RANK, *SPATIAL, layer_normalization, resizing, recurrent, recurrent, distributed],
    4: [*ANY_RANK, *SPATIAL, layer_normalization, resizing, depthwise],
    5: [*SPATIAL, *SPATIAL, batch_normalization, normalization],
}


def build():
    rank = pick([1, 2, 3, 3, 3, 4, 4, 5, 5])
    y = x = keras.Input((*[random.randint(3, 7) for _ in range(rank - 2)], 2)[: rank - 1])
    for _ in range(random.randint(1, 3)):
        y = pick(BY_RANK[len(y.shape)])(y)
        if 0 in tuple(y.shape):
            raise ValueError("nothing is left of the input")
    model = keras.Model(x, L.Dense(2)(L.Flatten()(y)))
    if coin():
        pick(model.layers[1:-1]).trainable = False
    return model


def save(name):
    keras.backend.clear_session()
    model = build()
    randomize(model)
    inputs = np.random.normal(0.5, 1.5, (BATCH, *model.input.shape[1:])).astype("float32")
    outputs = model(inputs, training=False)
    extension = pick(["keras", "h5"])
    file, trained = f"{name}.{extension}", f"{name}_trained.{extension}"
    model.save(file)
    model.compile(keras.optimizers.SGD(LEARNING_RATE), "mse", run_eagerly=True)
    loss = float(model.train_on_batch(inputs, np.zeros(outputs.shape, "float32")))
    model.save(trained)
    return {
        "file": file,
        "layers": [type(layer).__name__ for layer in model.layers[1:-2]],
        "inputs": described(inputs),
        "outputs": described(outputs),
        "training": {"file": trained, "learningRate": LEARNING_RATE, "loss": loss},
    }


def draw(seed, count):
    random.seed(seed)
    np.random.seed(seed)
    models = []
    for number in range(2 * count):
        try:
            models.append(save(f"model{number}"))
        except (ValueError, tf.errors.OpError):
            # Keras refuses these settings, or cannot compute them on a CPU.
            continue
        if len(models) == count:
            return models
    raise RuntimeError("Keras refused most of the models")


os.chdir(sys.argv[1])
with open("random.json", "w") as out:
    json.dump(draw(int(sys.argv[2]), int(sys.argv[3])), out)
