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
from keras_training import draw_inputs, trained
from keras_zoo import IS_KERAS_3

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
    names = ["selu", "mish", "softplus", "softsign", "sigmoid"]
    return pick([None, "tanh", "gelu", "hard_sigmoid", pick(names), pick(functions), pick(layers)])


def regularizers(*weights):
    penalty = keras.regularizers.L1L2(0.01, 0.02)
    return {f"{weight}_regularizer": pick([None, None, penalty]) for weight in weights}


def window(rank):
    spacing = pick(["strides", "strides", "dilation_rate"])
    return {
        "kernel_size": sizes(rank, 3),
        spacing: sizes(rank, 4 if spacing == "strides" else 2),
        "padding": pick(["valid", "same"]),
        "use_bias": coin(),
        "activation": activation(),
        **regularizers("kernel", "bias"),
    }


def dense(x):
    return L.Dense(pick([1, 3]), activation(), coin(), **regularizers("kernel", "bias"))(x)


def shared(x):
    layer = L.Dense(x.shape[-1], "tanh", **regularizers("kernel", "bias"))
    return layer(layer(x))


def merge(x):
    kinds = [L.Add, L.Subtract, L.Multiply, L.Average, L.Maximum, L.Minimum, L.Concatenate]
    return pick(kinds)()([x, L.Dense(x.shape[-1])(x)])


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
    settings.update(regularizers("depthwise", "bias"))
    shape = sizes(2, 3), pick([1, 2, 3])
    return pick([L.DepthwiseConv2D(*shape, **settings), L.SeparableConv2D(2, *shape, **settings)])(
        x
    )


def pooling(x):
    rank = len(x.shape) - 2
    kind = getattr(L, f"{pick(['Max', 'Average'])}Pooling{rank}D")
    return kind(sizes(rank, 3), sizes(rank, 4), pick(["valid", "same"]))(x)


def global_pooling(x):
    kind = getattr(L, f"Global{pick(['Max', 'Average'])}Pooling{len(x.shape) - 2}D")
    return kind(keepdims=coin())(x)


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


def convolutional_lstm(x):
    return L.ConvLSTM2D(2, sizes(2, 2), padding=pick(["valid", "same"]), return_sequences=coin())(x)


def distributed(x):
    # Keras 2 takes the statistics of all steps together, and TensorFlow.js cannot.
    normalizer = L.BatchNormalization(momentum=0.5, trainable=IS_KERAS_3 and coin())
    inner = pick(
        [L.Dense(2, **regularizers("kernel")), L.PReLU(**regularizers("alpha")), normalizer]
    )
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
    return L.LayerNormalization(some_axis(x), 0.1, **regularizers("gamma", "beta"))(x)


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


ANY_RANK = [dense, shared, merge, *[batch_normalization] * 2, normalization, arithmetic, base]
SPATIAL = [convolution, convolution, transposed, pooling, pooling]
SEQUENCES_AND_PICTURES = [*ANY_RANK, *SPATIAL, layer_normalization, resizing, global_pooling]
BY_RANK = {
    1: [scalar],
    2: [*ANY_RANK, layer_normalization, cosine],
    3: [*SEQUENCES_AND_PICTURES, recurrent, recurrent, distributed],
    4: [*SEQUENCES_AND_PICTURES, resizing, depthwise],
    5: [*SPATIAL, *SPATIAL, batch_normalization, normalization, convolutional_lstm],
}


def upsampling(x):
    rank = len(x.shape) - 2
    return getattr(L, f"UpSampling{rank}D")(sizes(2, 3) if rank == 2 else 2)(x)


def of_fixed_sizes():
    rank = pick([1, 2, 3, 3, 3, 4, 4, 5, 5])
    y = x = keras.Input((*[random.randint(3, 7) for _ in range(rank - 2)], 2)[: rank - 1])
    # Only a weight before a layer shows whether the layer passes its gradient on rightly.
    if rank > 1 and coin():
        y = L.Dense(2)(y)
    for _ in range(random.randint(1, 3)):
        y = pick(BY_RANK[len(y.shape)])(y)
        if 0 in tuple(y.shape):
            raise ValueError("nothing is left of the input")
    return keras.Model(x, L.Dense(2)(L.Flatten()(y)))


def of_open_sizes():
    x = keras.Input((*pick([[None], [None, None], [None, None], [None, 5], [5, None]]), 2))
    y = L.Dense(2)(x)
    for _ in range(random.randint(1, 2)):
        y = pick([convolution, pooling, upsampling, merge])(y)
    return keras.Model(x, L.Dense(2)(global_pooling(y)))


def of_tokens():
    x, has_mask = keras.Input((6,), dtype="int32"), coin()
    y = L.Embedding(3, 2, mask_zero=has_mask, **regularizers("embeddings"))(x)
    readers = [L.LSTM(2), L.Bidirectional(L.GRU(2, reset_after=False)), L.GlobalMaxPooling1D()]
    return keras.Model(x, L.Dense(2)(pick(readers)(L.Dense(2)(y))))


def save(name):
    keras.backend.clear_session()
    model = pick([*[of_fixed_sizes] * 12, *[of_open_sizes] * 3, of_tokens])()
    if coin():
        pick(model.layers[1:-1]).trainable = False
    inputs = draw_inputs(model, [random.randint(7, 10) for _ in range(4)])
    expected = trained(model, inputs, f"{name}.{pick(['keras', 'h5'])}")
    if not np.isfinite(expected["training"]["loss"]):
        raise ValueError("nothing is left of the input")
    return {**expected, "layers": [type(layer).__name__ for layer in model.layers[1:-1]]}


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
