"""Saves small Keras models that TensorFlow.js would train wrongly as they are, in Keras 2 or 3.

`keras_training.py FOLDER [NAME...]` writes each model, and training.json. That has its inputs and
predictions, and either one step of training against zeros or the words with which `fit` must fail.
"""

import json
import os
import sys

import keras
import numpy as np
from keras import layers as L
from keras_zoo import IS_KERAS_3, chain, described, randomize

LEARNING_RATE = 0.05
BATCH = 4
CASES = {}


def predicted(model, inputs, file):
    """Saves the model with random weights, and describes its predictions."""
    randomize(model)
    outputs = model(inputs, training=False)
    model.save(file)
    return {"file": file, "inputs": described(inputs), "outputs": described(outputs)}


def trained(model, inputs, file):
    """Does the same, then takes a step of training and saves the model again."""
    expected = predicted(model, inputs, file)
    model.compile(keras.optimizers.SGD(LEARNING_RATE), "mse", run_eagerly=True)
    loss = model.train_on_batch(inputs, np.zeros(expected["outputs"][0]["shape"], "float32"))
    after = file.replace(".", "_trained.")
    model.save(after)
    training = {"file": after, "learningRate": LEARNING_RATE, "loss": float(loss)}
    return {**expected, "training": training}


def draw_inputs(model, open_sizes):
    """`open_sizes` has the size to take for each axis of a sample that the model leaves open."""
    shape = [BATCH, *[size or other for size, other in zip(model.inputs[0].shape[1:], open_sizes)]]
    if "int" in str(model.inputs[0].dtype):
        return np.random.randint(0, 3, shape).astype("int32")
    return np.random.normal(0.5, 1.5, shape).astype("float32")


def case(build=None, *, fails=None, only=None, extension="keras"):
    """Registers a function that builds a model. `only` is the one major version that has it."""

    def register(build):
        if only in (None, 3 if IS_KERAS_3 else 2):
            CASES[build.__name__] = build, fails, extension
        return build

    return register(build) if build else register


def tokens(*layers, **settings):
    return chain((5,), L.Embedding(3, 2, **settings), *layers, dtype="int32")


@case
def padded_averages():
    return chain(
        (3, 4, 3, 1),
        L.Dense(2),
        L.AveragePooling3D((2, 3, 2), (1, 2, 3), "same"),
        L.Reshape((3, 2, 2)),
        L.AveragePooling2D(3, 1, "same"),
        L.Reshape((6, 2)),
        L.AveragePooling1D(4, 2, "same"),
    )


@case(fails="gradient function not found for Greater")
def open_average():
    return chain((None, None, 1), L.Dense(2), L.AveragePooling2D(3, 1, "same"))


@case
def open_average_in_frozen_base():
    base = [L.Dense(2, trainable=False), L.AveragePooling2D(3, 1, "same")]
    return chain((None, None, 1), *base, L.Dense(1))


@case
def oblong_maximum():
    return chain((3, 4, None, 1), L.Dense(2), L.MaxPooling3D((2, 2, 3), (1, 2, 2), "same"))


@case
def tied_maximum():
    return tokens(L.GlobalMaxPooling1D())


@case
def open_upsampling():
    return chain((None, None, 1), L.Dense(2), L.UpSampling2D((2, 3)))


@case
def shared_regularizer():
    x, shared = keras.Input((2,)), L.Dense(2, kernel_regularizer=keras.regularizers.L1L2(0.1, 0.2))
    return keras.Model(x, shared(shared(x)))


@case(extension="h5")
def frozen_cell():
    return chain((3, 1), L.RNN([L.SimpleRNNCell(1, trainable=False), L.SimpleRNNCell(1)]))


@case(only=3)
def frozen_directions():
    return chain((3, 1), L.Dense(1), L.Bidirectional(L.SimpleRNN(1, trainable=False)))


@case(fails="one of two directions", only=3, extension="h5")
def frozen_direction():
    model = chain((3, 1), L.Dense(1), L.Bidirectional(L.SimpleRNN(1)))
    model.layers[1].forward_layer.trainable = False
    return model


@case(fails="frozen as a whole", only=3)
def frozen_whole():
    model = chain((2,), L.Dense(1))
    model.trainable = False
    model.layers[0].trainable = True
    return model


def with_unused_output(layer):
    inner, x = keras.Input((2,)), keras.Input((2,))
    pair = keras.Model(inner, [layer(inner), L.Dense(2)(inner)])
    return keras.Model(x, pair(x)[1])


@case
def unused_output():
    return with_unused_output(L.Dense(2))


@case(fails="no output needs")
def unused_regularizer():
    return with_unused_output(L.Dense(2, kernel_regularizer="l2"))


@case(fails="adaptation", only=3)
def low_rank():
    return chain((2,), L.Dense(2, lora_rank=1))


@case(fails="constraint")
def constraint():
    return tokens(L.LSTM(1), mask_zero=True, embeddings_constraint="non_neg")


@case
def frozen_constraint():
    return chain((2,), L.Dense(2), L.Dense(1, kernel_constraint="non_neg", trainable=False))


@case(fails="activity regularizer")
def activity_regularizer():
    return chain((2,), L.Dense(1, activity_regularizer="l2"))


@case(fails="activity regularizer")
def activity_layer():
    return chain((2,), L.Dense(1), L.ActivityRegularization(l1=0.1))


@case(fails="L1 and L2")
def orthogonal_regularizer():
    return chain((2,), L.Dense(2, kernel_regularizer=keras.regularizers.OrthogonalRegularizer()))


@case(fails="regularizers of a recurrent layer")
def recurrent_regularizer():
    return chain((3, 1), L.SimpleRNN(1, kernel_regularizer="l2"))


@case(fails="regularizers of its constants", only=2)
def frozen_regularizer():
    return chain((2,), L.BatchNormalization(gamma_regularizer="l2", trainable=False), L.Dense(1))


@case(fails="added to the model", only=2)
def added_loss():
    x = keras.Input((2,))
    y = L.Dense(1)(x)
    model = keras.Model(x, y)
    model.add_loss(keras.backend.mean(y))
    return model


@case(fails="renorm", only=2)
def renorm():
    return chain((2,), L.BatchNormalization(renorm=True))


@case(fails="each step apart", only=2)
def distributed_statistics():
    return chain((3, 2), L.TimeDistributed(L.BatchNormalization()))


@case(fails="masked steps in its statistics")
def masked_statistics():
    return tokens(L.BatchNormalization(), L.SimpleRNN(1), mask_zero=True)


@case(fails="masked steps in the loss")
def masked_loss():
    return tokens(L.Dense(1), mask_zero=True)


@case(fails="copies")
def shared_across_ranks():
    x, shared = keras.Input((3, 2)), L.Dense(2)
    return keras.Model(x, shared(L.GlobalAveragePooling1D()(shared(x))))


@case(fails="augmentation")
def augmented():
    return chain((3, 3, 1), L.RandomFlip(), L.RandomRotation(0.1), L.Dense(1))


def save(name, build, fails, extension):
    keras.backend.clear_session()
    model = build()
    inputs, file = draw_inputs(model, [3, 4, 5, 1]), f"{name}.{extension}"
    if fails:
        return {**predicted(model, inputs, file), "fails": fails}
    return trained(model, inputs, file)


if __name__ == "__main__":
    os.chdir(sys.argv[1])
    np.random.seed(0)
    cases = [save(name, *CASES[name]) for name in sys.argv[2:] or CASES]
    with open("training.json", "w") as out:
        json.dump(cases, out)
