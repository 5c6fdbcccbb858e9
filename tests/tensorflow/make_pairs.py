"""Saves random models in every format, for pairing.test.js. Usage: make_pairs.py FOLDER COUNT.

It runs under Keras 2 and Keras 3. All layers have the same shape, so a shape shows nothing, and
each weight is filled with a number of its own, so a wrong pair shows at once. Each model is saved
as it was first built, as it was built again with its layers made in another order or with others
frozen, and reloaded.
"""

import glob
import json
import os
import random
import sys

import keras
import numpy as np
import tensorflow as tf
from keras import layers as L

IS_KERAS_2 = keras.__version__.startswith("2.")
WIDTH = 4
ATTRIBUTES = ["decoder", "encoder", "head", "norm1", "norm2", "query", "tail"]
register = keras.saving.register_keras_serializable()


@register
class Gate(L.Layer):
    """Keras stores this layer's weights by their positions alone."""

    def build(self, _):
        self.shift = self.add_weight(name="shift", shape=(WIDTH,), trainable=False)
        self.gain = self.add_weight(name="gain", shape=(WIDTH,))

    def call(self, x):
        return x * self.gain + self.shift


KINDS = {
    "Dense": lambda name: L.Dense(WIDTH, name=name),
    "LayerNormalization": lambda name: L.LayerNormalization(name=name),
    "BatchNormalization": lambda name: L.BatchNormalization(name=name),
    "Gate": lambda name: Gate(name=name),
    "SimpleRNN": lambda name: L.SimpleRNN(WIDTH, return_sequences=True, unroll=True, name=name),
    "Bidirectional": lambda name: L.Bidirectional(leaf("SimpleRNN"), "sum", name=name),
    "TimeDistributed": lambda name: L.TimeDistributed(leaf("Dense"), name=name),
}
CHANCES = [12, 2, 2, 2, 1, 1, 1]
CHANCES_WITHOUT_STEPS = [12, 2, 2, 2, 0, 0, 0]
# These are the ways in which an attribute holds several layers.
HOLDERS = {
    "model": keras.Sequential,
    "list": list,
    "dict": lambda layers: dict(zip(["late", "early"], layers)),
}


def leaf(kind, name=None):
    """`kind` is a key of KINDS, or the plan of a Block."""
    return KINDS[kind](name) if kind in KINDS else Block(kind, name)


class WithAttributes:
    """It makes its layers in one order, and assigns them to its attributes in another."""

    def make(self, parts, creation):
        self.plan = json.dumps([parts, creation])
        made = {}
        for at in creation:
            layers = [leaf(kind) for kind in parts[at][1]]
            made[at] = layers[0] if len(layers) == 1 else HOLDERS[parts[at][2]](layers)
        for at, (attribute, *_) in enumerate(parts):
            setattr(self, attribute, made[at])

    def parts(self):
        for attribute, kinds, holder in json.loads(self.plan)[0]:
            part = getattr(self, attribute)
            if len(kinds) == 1 or holder == "model":
                yield part
            else:
                yield from [part["late"], part["early"]] if holder == "dict" else part

    def call(self, x):
        for part in self.parts():
            x = part(x)
        return x

    def get_config(self):
        return {"plan": self.plan, "name": self.name}


@register
class Block(WithAttributes, L.Layer):
    def __init__(self, plan, name=None):
        super().__init__(name=name)
        self.make(*json.loads(plan))


@register
class Subclass(WithAttributes, keras.Model):
    def __init__(self, plan, name=None):
        super().__init__(name=name)
        self.make(*json.loads(plan))


class Design:
    """A model as data: its units, and a tree of chains and towers over their numbers."""

    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.units = []
        self.naming = self.rng.choice([0, 0, 0.4, 1])
        self.is_frozen_in_part = self.rng.random() < 0.4
        # TFLite keeps a bias with its kernel only if the input has no steps.
        self.is_for_tflite = seed % 20 == 0
        self.shape = (WIDTH,) if self.is_for_tflite else (2, WIDTH)
        self.is_subclass = seed % 6 == 5
        self.tree = self.unit("Subclass") if self.is_subclass else self.group(0)

    def kind(self):
        chances = CHANCES_WITHOUT_STEPS if self.is_for_tflite else CHANCES
        return self.rng.choices(list(KINDS), chances)[0]

    def plan(self, *, may_nest):
        rng = self.rng

        def member():
            return self.plan(may_nest=False) if may_nest and rng.random() < 0.1 else self.kind()

        parts = [
            [name, [member() for _ in range(rng.choice([1, 1, 2]))], rng.choice(list(HOLDERS))]
            for name in rng.sample(ATTRIBUTES, rng.randint(2, 3))
        ]
        creation = list(range(len(parts)))
        if rng.random() < 0.3:
            rng.shuffle(creation)
        return json.dumps([parts, creation])

    def unit(self, kind):
        plan = self.plan(may_nest=True) if kind in ("Block", "Subclass") else None
        name = f"my{len(self.units)}th" if self.rng.random() < self.naming else None
        self.units.append({"kind": kind, "plan": plan, "name": name})
        return len(self.units) - 1

    def group(self, depth):
        form, members = self.rng.choice(["chain", "towers"]), []
        for _ in range(self.rng.randint(2, 4 - depth)):
            draw = self.rng.random()
            unused = [at for at in range(len(self.units)) if at not in members]
            if draw < 0.2 and depth < 1:
                members.append(self.group(depth + 1))
            elif draw < 0.3 and unused:
                members.append(self.rng.choice(unused))
            else:
                members.append(self.unit("Block" if draw < 0.5 else self.kind()))
        return [form, members]


def make_unit(unit):
    if unit["plan"] is None:
        return leaf(unit["kind"], unit["name"])
    return {"Block": Block, "Subclass": Subclass}[unit["kind"]](unit["plan"], unit["name"])


def assemble(tree, units, shape):
    if isinstance(tree, int):
        return units[tree]
    form, members = tree
    layers = [assemble(member, units, shape) for member in members]
    x = keras.Input(shape)
    if form == "chain":
        return keras.Sequential([x, *layers])
    return keras.Model(x, L.Add()([layer(x) for layer in layers]))


def weights_of(unit):
    """The order is the design's, whatever the order in which the layers were made."""
    if isinstance(unit, WithAttributes):
        return [weight for part in unit.parts() for weight in weights_of(part)]
    return unit.weights


def freeze_some(layer, rng):
    if rng.random() < 0.15:
        layer.trainable = False
    elif isinstance(layer, WithAttributes):
        for part in layer.parts():
            freeze_some(part, rng)


def build(design, order):
    units = {at: make_unit(design.units[at]) for at in order}
    model = assemble(design.tree, units, design.shape)
    model(np.zeros((1, *design.shape), "float32"))
    weights = [weight for at in sorted(units) for weight in weights_of(units[at])]
    for number, weight in enumerate(weights, 1):
        weight.assign(np.full(weight.shape, number, "float32"))
    for unit in units.values() if design.is_frozen_in_part else []:
        freeze_some(unit, design.rng)
    return model, len(weights)


def save_arrays(model, path):
    named = {getattr(weight, "path", weight.name): weight.numpy() for weight in model.weights}
    if len(named) == len(model.weights):
        np.savez(path, **named)


def save_checkpoint(model, path):
    """Keras 3 leaves the layers in a layer's lists and dictionaries out of a checkpoint."""
    tf.train.Checkpoint(model=model).write(path)
    if len(tf.train.list_variables(path)) <= len({id(weight) for weight in model.weights}):
        for file in glob.glob(path + ".*"):
            os.remove(file)
        raise ValueError("the checkpoint lacks weights")


def save_tflite(model, path):
    flat = tf.lite.TFLiteConverter.from_keras_model(model).convert()
    with open(path, "wb") as file:
        file.write(flat)


QUICK = {
    ".keras": lambda model, path: model.save(path),
    ".weights.h5": lambda model, path: model.save_weights(path),
    ".h5": lambda model, path: model.save(path),
    ".ckpt": save_checkpoint,
    ".npz": save_arrays,
}
SLOW = {".export": lambda model, path: model.export(path)}
if IS_KERAS_2:
    QUICK[".listed.h5"] = lambda model, path: model.save_weights(path)
    SLOW[".saved_model"] = lambda model, path: model.save(path, save_format="tf", save_traces=False)


def save(model, stem, savers, refused):
    for ending, saver in savers.items():
        try:
            saver(model, stem + ending)
        except (ValueError, NotImplementedError, RuntimeError, TypeError, OSError):
            # Keras refuses some models in some formats, such as a subclass as an .h5 file.
            refused.append(os.path.basename(stem) + ending)


def write_model(seed, folder):
    os.makedirs(folder)
    design, refused = Design(seed), []
    order = list(range(len(design.units)))
    models = {}
    for title in ("first", "again"):
        # Without this, the numbers in the names run on.
        if title == "first" or seed % 2 == 0:
            keras.backend.clear_session()
        # An .h5 file lists frozen layers last, which could hide that they were made in another order.
        if title == "first" or not design.is_frozen_in_part:
            design.rng.shuffle(order)
        models[title], count = build(design, order)
        save(models[title], f"{folder}/{title}", QUICK, refused)
    try:
        models["reloaded"] = keras.models.load_model(f"{folder}/first.keras")
        save(models["reloaded"], f"{folder}/reloaded", QUICK, refused)
    except (ValueError, KeyError):
        refused.append("reloaded")
    title = design.rng.choice(sorted(models))
    slow = {**SLOW, ".tflite": save_tflite} if design.is_for_tflite else SLOW
    save(models[title], f"{folder}/{title}", slow, refused)
    with open(f"{folder}/design.json", "w") as file:
        facts = {"weights": count, "refused": refused, "tree": design.tree, "units": design.units}
        json.dump(facts, file)


if __name__ == "__main__":
    for each in range(int(sys.argv[2])):
        write_model(each, f"{sys.argv[1]}/{each}")
