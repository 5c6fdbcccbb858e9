"""Saves small Keras models with their inputs and predictions, in Keras 2 or 3.

`keras_zoo.py FOLDER [NAME...]` writes NAME.keras and NAME.h5, and zoo.json, which has for each model
its inputs and outputs, or the layers that a converter to TensorFlow.js must refuse.
"""

import json
import os
import sys

import keras
import numpy as np
import tensorflow as tf
from keras import layers as L

IS_KERAS_3 = keras.__version__.startswith("3")
random = np.random.default_rng(0)
ZOO = {}


def entry(build=None, *, refused=(), formats=("keras", "h5"), only=None, tolerance=None):
    """Registers a function that builds a model. `only` is the one major version that has it."""

    def register(build):
        if only in (None, 3 if IS_KERAS_3 else 2):
            ZOO[build.__name__] = build, list(refused), formats, tolerance
        return build

    return register(build) if build else register


def chain(shape, *layers, dtype="float32"):
    return keras.Sequential([keras.Input(shape, dtype=dtype), *layers])


def fan(shape, *layers, dtype="float32"):
    """A model with an output for each layer, all on one input."""
    x = keras.Input(shape, dtype=dtype)
    outputs = [layer(x) for layer in layers]
    return keras.Model(
        x, [y for each in outputs for y in (each if isinstance(each, (list, tuple)) else [each])]
    )


def stack(*layers):
    def call(x):
        for layer in layers:
            x = layer(x)
        return x

    return call


def gru(units, **settings):
    return L.GRU(units, reset_after=False, **settings)


def masked(*layers):
    return chain((6,), L.Embedding(5, 3, mask_zero=True), *layers, dtype="int32")


@entry
def classifier():
    model = chain(
        (8, 8, 3),
        L.Rescaling(0.5, offset=-1),
        L.Conv2D(4, 3, activation="relu", kernel_regularizer="l2"),
        L.BatchNormalization(),
        L.DepthwiseConv2D(3, padding="same"),
        L.SpatialDropout2D(0.5),
        L.MaxPooling2D(),
        L.Flatten(),
        L.Dropout(0.5),
        L.Dense(3, activation="softmax"),
    )
    model.compile("adam", "mse")
    model.optimizer.build(model.trainable_variables)
    return model


@entry
def deferred():
    model = keras.Sequential(
        [L.Flatten(), L.Dense(3, name="constructor"), L.Reshape((-1, 1)), L.Dense(2)]
    )
    model.build((None, 4))
    return model


@entry
def activations():
    names = (
        "linear relu elu selu gelu swish mish sigmoid hard_sigmoid tanh softplus softsign softmax"
    )
    names += " relu6 log_softmax leaky_relu hard_silu" if IS_KERAS_3 else ""
    return fan(
        (3, 4),
        *[L.Dense(3, activation=name) for name in names.split()],
        *[L.Activation(name) for name in names.split()],
        *[
            L.ReLU(),
            L.ReLU(0.5),
            L.ReLU(negative_slope=0.1),
            L.LeakyReLU(),
            L.LeakyReLU(0.1),
            L.ELU(),
        ],
        *[L.PReLU(), L.PReLU(shared_axes=[1]), L.Softmax(), L.Softmax(1), L.Softmax([1, 2])],
        *([] if IS_KERAS_3 else [L.ThresholdedReLU(0.3)]),
    )


@entry
def shapes_and_noise():
    return fan(
        (3, 4),
        *[
            L.Flatten(),
            L.Flatten("channels_first"),
            L.Permute((2, 1)),
            L.Reshape((2, -1)),
            L.Identity(),
        ],
        stack(L.Flatten(), L.RepeatVector(2)),
        *[L.SpatialDropout1D(0.5), L.GaussianNoise(1), L.GaussianDropout(0.5), L.AlphaDropout(0.5)],
        *[L.ActivityRegularization(l1=1), L.Dropout(0.5, noise_shape=(None, 1, 4)), L.Masking()],
    )


@entry
def one_dimension():
    return fan(
        (9, 2),
        *[
            L.Conv1D(3, 2),
            L.Conv1D(3, 4, 2, "same", use_bias=False),
            L.Conv1D(2, 2, padding="same", dilation_rate=3),
        ],
        *[L.MaxPooling1D(), L.MaxPooling1D(3, 2, "same"), L.AveragePooling1D(4, 2, "same")],
        *[L.GlobalMaxPooling1D(), L.GlobalAveragePooling1D(keepdims=True)],
    )


def pictures(**order):
    return [
        L.Conv2D(3, (2, 3), (2, 1), activation="elu", **order),
        L.Conv2D(3, 4, 2, "same", activation="tanh", **order),
        L.DepthwiseConv2D(3, 2, "same", depth_multiplier=2, **order),
        L.Conv2DTranspose(2, 3, 2, "same", **order),
        L.Conv2DTranspose(2, (1, 4), (2, 3), **order),
        L.MaxPooling2D(3, 2, "same", **order),
        L.AveragePooling2D((2, 3), 1, "same", **order),
        L.GlobalAveragePooling2D(keepdims=True, **order),
        L.GlobalMaxPooling2D(**order),
        L.ZeroPadding2D(((0, 1), (2, 3)), **order),
        L.Cropping2D(((1, 0), (2, 1)), **order),
        L.UpSampling2D((2, 3), **order),
    ]


# Keras 3 cannot write some of these layers to an .h5 file.
@entry(formats=["keras"] if IS_KERAS_3 else ["keras", "h5"])
def two_dimensions():
    return fan(
        (7, 8, 2),
        *pictures(),
        L.Conv2D(2, 2, padding="same", dilation_rate=(3, 2)),
        L.SeparableConv2D(3, 3, 2, "same", depth_multiplier=2, activation="relu"),
        L.SeparableConv2D(3, 2, padding="same", dilation_rate=2),
        *[L.CenterCrop(4, 5), L.Resizing(7, 8), L.Rescaling([2.0, 3.0], [1.0, -1.0])],
        *[L.RandomRotation(0.2), L.RandomZoom(0.2), L.RandomTranslation(0.2, 0.2)],
        *[L.RandomFlip(), L.RandomContrast(0.2), L.RandomBrightness(0.2)],
    )


@entry
def channels_first():
    return fan((3, 7, 8), *pictures(data_format="channels_first"), L.BatchNormalization(axis=1))


@entry
def three_dimensions():
    first = {"data_format": "channels_first"}
    return fan(
        (4, 5, 4, 2),
        *[
            L.Conv3D(2, 2),
            L.Conv3D(2, 3, 2, "same"),
            L.Conv3D(2, 2, dilation_rate=2),
            L.Conv3D(2, 2, **first),
        ],
        *[
            L.Conv3DTranspose(2, 3, 2, "same"),
            L.Conv3DTranspose(3, 2, (1, 2, 3)),
            L.Conv3DTranspose(2, 2, **first),
        ],
        *[L.MaxPooling3D(), L.AveragePooling3D(3, 2, "same"), L.MaxPooling3D(**first)],
        *[L.BatchNormalization(), L.SpatialDropout3D(0.5)],
    )


@entry
def any_size():
    return chain((None, None, 2), L.Conv2D(2, 3), L.UpSampling2D(), L.GlobalAveragePooling2D())


@entry
def normalization():
    adapted = L.Normalization()
    adapted.adapt(random.normal(3, 2, (9, 3, 4)).astype("float32"))
    return fan(
        (3, 4),
        *[L.BatchNormalization(1, epsilon=0.1), L.BatchNormalization(center=False)],
        *[L.BatchNormalization(scale=False), L.BatchNormalization(renorm=True)],
        *[
            L.LayerNormalization(),
            L.LayerNormalization([1, 2]),
            L.LayerNormalization(1, scale=False),
        ],
        *[adapted, L.Normalization(1, mean=[1, 2, 3], variance=[4, 5, 6])],
    )


@entry
def merges():
    a, b, c = keras.Input((3, 4)), keras.Input((3, 4)), keras.Input((4,))
    kinds = [L.Add, L.Subtract, L.Multiply, L.Average, L.Maximum, L.Minimum, L.Concatenate]
    twice = L.Dense(4)(a)
    outputs = [kind()([a, b]) for kind in kinds]
    outputs += [
        L.Multiply()([a, c]),
        L.Concatenate(-2)([a, b, a]),
        L.Add()([twice, twice]),
        L.ReLU()(twice),
    ]
    outputs += [L.Dot(2)([a, b]), L.Dot((1, 1), normalize=True)([a, b]), L.Dot(-1)([a, c])]
    outputs += [L.Dot((1, 2))([c, a]), L.Dot(1)([c, L.Dense(4)(c)])]
    return keras.Model([a, b, c], outputs)


@entry
def arithmetic():
    a, b = keras.Input((3,)), keras.Input((3,))
    return keras.Model([a, b], [a + b, a - b, a * b, a + 3, 2.0 * a, a - 1, 1 - a, a / 4])


@entry
def tokens():
    return fan(
        (4,),
        L.Embedding(5, 3),
        L.CategoryEncoding(5),
        L.CategoryEncoding(5, "count"),
        dtype="int32",
    )


@entry
def one_hot():
    return chain((1,), L.CategoryEncoding(5, "one_hot"), L.Dense(2), dtype="int32")


@entry
def recurrent():
    return fan(
        (4, 3),
        *[L.SimpleRNN(2), L.SimpleRNN(1, activation=None, use_bias=False, return_sequences=True)],
        *[L.LSTM(2, dropout=0.5, unroll=True), L.LSTM(3, return_sequences=True, go_backwards=True)],
        *[L.LSTM(2, return_state=True), gru(2), gru(2, activation="relu", return_sequences=True)],
        L.RNN(L.LSTMCell(2)),
        L.RNN([L.LSTMCell(3), L.GRUCell(2, reset_after=False), L.SimpleRNNCell(2)]),
        *[
            L.Bidirectional(L.LSTM(2, return_sequences=True), mode)
            for mode in ["concat", "sum", None]
        ],
        *[L.Bidirectional(gru(2), mode) for mode in ["mul", "ave"]],
        L.Bidirectional(L.LSTM(2, return_state=True)),
        L.Bidirectional(L.RNN(L.SimpleRNNCell(2))),
    )


@entry(only=2)
def old_hard_sigmoid():
    return chain((4, 3), L.LSTM(2, recurrent_activation="hard_sigmoid"))


@entry
def convolutional_lstm():
    return fan(
        (3, 5, 5, 2),
        L.ConvLSTM2D(2, 3, padding="same", return_sequences=True),
        L.ConvLSTM2D(3, 2, strides=2, return_state=True),
        L.ConvLSTM2D(2, 2, dilation_rate=2),
        L.Bidirectional(L.ConvLSTM2D(2, 2)),
    )


@entry
def encoder_and_decoder():
    source, target = keras.Input((None, 3)), keras.Input((None, 2))
    _, *state = L.Bidirectional(L.LSTM(2, return_state=True))(source)
    decoded, *_ = L.LSTM(2, return_sequences=True, return_state=True)(
        target, initial_state=state[:2]
    )
    both = L.Bidirectional(L.LSTM(2))(target, initial_state=state)
    return keras.Model([source, target], [L.Dense(2)(decoded), both])


@entry
def stateful():
    x = keras.Input((4, 3), batch_size=3)
    return keras.Model(x, L.Dense(1)(L.LSTM(2, stateful=True)(x)))


@entry
def distributed():
    x = keras.Input((5, 5, 2))
    y = L.BatchNormalization()(L.Conv2D(2, 3, padding="same")(x))
    frame = keras.Model(x, L.GlobalMaxPooling2D()(L.Concatenate()([L.Add()([x, y]), y])))
    return fan(
        (3, 5, 5, 2),
        L.TimeDistributed(L.Conv2D(2, 2, activation="hard_sigmoid")),
        L.TimeDistributed(L.TimeDistributed(L.Bidirectional(L.LSTM(2)))),
        stack(L.TimeDistributed(frame), L.LSTM(2)),
        L.TimeDistributed(keras.Sequential([L.Flatten(), L.Dense(2)])),
    )


@entry
def masked_stack():
    return masked(
        L.Dropout(0.5),
        L.Bidirectional(L.LSTM(2, return_sequences=True)),
        L.TimeDistributed(L.Dense(3)),
        L.LayerNormalization(),
        gru(2, return_sequences=True),
        L.Bidirectional(L.SimpleRNN(2)),
        L.Softmax(),
    )


@entry
def masked_sequence():
    return masked(L.LSTM(2, return_sequences=True), L.Dense(2))


@entry
def masked_functional():
    words, steps = keras.Input((6,), dtype="int32"), keras.Input((6, 2))
    embed = keras.Sequential([L.Embedding(5, 3, mask_zero=True)])
    read = keras.Sequential([L.LSTM(2)])
    outputs = [L.LSTM(2)(embed(words)), read(L.Embedding(5, 3, mask_zero=True)(words))]
    outputs.append(L.RNN([L.LSTMCell(2), L.LSTMCell(2)])(L.Dense(2)(L.Masking()(steps))))
    return keras.Model([words, steps], L.Concatenate()(outputs))


@entry
def mask_that_ends():
    return masked(L.Conv1D(2, 2), L.LSTM(2))


@entry
def nested():
    x = keras.Input((4,))
    block = keras.Model(
        x, L.Add()([x, L.Dense(4, name="d")(L.BatchNormalization()(L.Dense(4)(x)))])
    )
    frozen = chain((4,), L.BatchNormalization(), L.Dense(4, name="d"), L.BatchNormalization())
    frozen.layers[1].trainable = False
    a, b = keras.Input((4,)), keras.Input((4,))
    pair = keras.Model([a, b], [L.Dense(4)(a), L.Dense(4)(b)])
    x = keras.Input((4,))
    left, right = pair([block(block(x)), frozen(x)])
    return keras.Model(
        x, [L.Subtract()([left, right]), *pair([right, x]), keras.Sequential([L.Dense(2)])(left)]
    )


@entry
def transfer():
    x = keras.Input((6, 6, 2))
    base = keras.Model(x, L.Conv2D(2, 1)(L.BatchNormalization()(L.Conv2D(2, 1)(x))))
    base.trainable = False
    return keras.Sequential([base, L.GlobalAveragePooling2D(), L.Dense(2)])


@entry
def shared():
    first, second = L.Dense(3), L.Dense(3)
    inputs = {"b": keras.Input((3,), name="b"), "a": keras.Input((3,), name="a")}
    late = first(second(first(inputs["a"])))
    early = first(inputs["b"])
    inner = keras.Sequential([second, L.ReLU()])
    return keras.Model(inputs, {"z": L.Subtract()([late, early]), "y": inner(second(early))})


@entry
def several_megabytes():
    return chain((3,), L.Embedding(400_000, 4), L.Flatten(), L.Dense(2), dtype="int32")


@entry
def sequences_of_any_length():
    return fan(
        (None, 2),
        L.Conv1D(2, 3, padding="causal", dilation_rate=2),
        stack(L.ZeroPadding1D((1, 2)), L.Conv1DTranspose(2, 3, 2), L.UpSampling1D()),
        L.BatchNormalization(trainable=False),
    )


@entry
def masked_and_frozen():
    return masked(L.BatchNormalization(trainable=False), L.LSTM(2))


@entry
def scalar_inputs():
    user, item = keras.Input((), dtype="int32"), keras.Input((), dtype="int32")
    vectors = [L.Embedding(5, 3)(user), L.Embedding(5, 3)(item)]
    return keras.Model([user, item], L.Dot(1)(vectors))


@entry
def inputs_that_refuse_fitting():
    user, features = keras.Input((), dtype="int32"), keras.Input((3,))
    vector = L.Embedding(5, 3, embeddings_constraint="unit_norm")(user)
    return keras.Model([user, features], L.Add()([vector, features, features]))


@entry(only=2)
def learnt_activation():
    return chain((3,), L.Dense(2, activation=L.PReLU()), L.Dense(2))


@entry(tolerance=1e-2)
def mixed_precision():
    half = {"dtype": "mixed_float16"}
    return chain((4, 3), L.Conv1D(2, 2, **half), L.BatchNormalization(**half), L.Dense(2, **half))


@entry(only=3, formats=["keras"])
def adapted_by_lora():
    model = chain((4,), L.Dense(3))
    model.layers[0].enable_lora(2)
    return model


@entry(refused=["gru", "attention", "groups", "leaky", "elu", "rounding", "whole"])
def lacking():
    return fan(
        (4, 4),
        stack(
            L.GRU(4, name="gru", return_sequences=True),
            lambda x: L.MultiHeadAttention(1, 2, name="attention")(x, x),
        ),
        L.Conv1D(2, 1, groups=2, name="groups"),
        *[
            L.ReLU(threshold=1, name="leaky"),
            L.ELU(0.5, name="elu"),
            L.Lambda(lambda x: x, name="rounding"),
        ],
        L.Rescaling(9.0, dtype="int32", name="whole"),
    )


@entry(refused=["depthwise", "transposed", "padded", "bilinear", "resized", "separable", "sampled"])
def computed_otherwise():
    return fan(
        (6, 6, 6),
        L.DepthwiseConv2D(2, dilation_rate=2, name="depthwise"),
        L.Conv2DTranspose(2, 2, dilation_rate=2, name="transposed"),
        L.Conv2DTranspose(2, 3, 2, output_padding=1, name="padded"),
        L.UpSampling2D(interpolation="bilinear", name="bilinear"),
        L.Resizing(4, 4, name="resized"),
        L.SeparableConv2D(2, 2, data_format="channels_first", name="separable"),
        lambda x: L.Dropout(0.5, name="sampled")(x, training=True),
    )


@entry(refused=["average", "zeros", "lost", "stray"])
def masked_otherwise():
    x = keras.Input((6,), dtype="int32")
    y = L.Embedding(5, 3, mask_zero=True)(x)
    outputs = [
        L.GlobalAveragePooling1D(name="average")(y),
        L.LSTM(2, name="lost")(L.LeakyReLU()(y)),
    ]
    outputs += [L.Bidirectional(L.LSTM(2, return_sequences=True), name="zeros")(y)]
    return keras.Model(x, [*outputs, L.LSTM(2, name="stray")(L.Conv1D(2, 1)(y))])


@entry(only=3, refused=["hard", "given"])
def new_otherwise():
    x, mask = keras.Input((4, 3)), keras.Input((4,), dtype="bool")
    hard = L.LSTM(2, recurrent_activation="hard_sigmoid", name="hard")(x)
    return keras.Model([x, mask], [hard, L.LSTM(2, name="given")(x, mask=mask)])


@entry(only=2, formats=["h5"], refused=["swapped"])
def directions_out_of_order():
    model = chain((3, 1), L.Bidirectional(L.SimpleRNN(1), name="swapped"))
    model.layers[0].forward_layer.trainable = False
    return model


def draw_input(tensor):
    shape = [3, *[size or 6 for size in tensor.shape[1:]]]
    if "int" in str(tensor.dtype):
        return random.integers(0, 5, shape).astype("int32")
    values = random.normal(0, 1.5, shape).astype("float32")
    # Some steps are all zeros, for Masking.
    return values * (random.random(shape[:2] + [1]) > 0.3) if len(shape) == 3 else values


def randomize(model):
    """Each weight gets values of its own, so that no two can be swapped unnoticed."""
    for weight in model.weights:
        if "int" in str(weight.dtype) or "rnn_state" in weight.name:
            continue
        is_spread = "variance" in weight.name or "stddev" in weight.name
        values = random.uniform(0.5 if is_spread else -0.6, 1.5 if is_spread else 0.6, weight.shape)
        weight.assign(values.astype("float32"))
    for layer in model.layers:
        if isinstance(layer, L.Normalization):
            layer.finalize_state()


def in_order(values):
    if isinstance(values, dict):
        return [values[key] for key in sorted(values)]
    return list(values) if isinstance(values, (list, tuple)) else [values]


def described(values):
    arrays = [np.asarray(each, "float32") for each in in_order(values)]
    return [{"shape": list(array.shape), "values": array.ravel().tolist()} for array in arrays]


def predict(model):
    inputs = [draw_input(tensor) for tensor in model.inputs]
    given = inputs[0] if len(inputs) == 1 else inputs
    if len(inputs) > 1 and isinstance(model.input, dict):
        given = dict(zip(sorted(model.input), inputs))
    try:
        outputs = model(given, training=False)
    except tf.errors.InvalidArgumentError:
        # On a CPU, only XLA has every operation with channels first.
        outputs = tf.function(model, jit_compile=True)(given, training=False)
    return {"inputs": described(inputs), "outputs": described(outputs)}


def save(name, build, refused, formats, tolerance):
    keras.backend.clear_session()
    model = build()
    randomize(model)
    files = [f"{name}.{extension}" for extension in formats]
    for file in files:
        model.save(file)
    limits = {"tolerance": tolerance} if tolerance else {}
    return {"files": files, **limits, **({"refused": refused} if refused else predict(model))}


if __name__ == "__main__":
    os.chdir(sys.argv[1])
    zoo = {name: save(name, *ZOO[name]) for name in sys.argv[2:] or ZOO}
    with open("zoo.json", "w") as out:
        json.dump(zoo, out)
