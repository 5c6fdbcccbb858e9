"""Prints seeded random SequenceExamples, with what tf.io.parse_sequence_example makes of them."""

import base64
import json
import random

import numpy as np
import tensorflow as tf

rng = random.Random(5)
train = tf.train


def text(data):
    return base64.b64encode(data).decode()


def plain(value):
    if isinstance(value, tf.RaggedTensor):
        return {"values": plain(value.values), "rowSplits": value.row_splits.numpy().tolist()}
    array = np.asarray(value)
    if array.dtype == object:
        return {"shape": array.shape, "data": [text(item) for item in array.flat]}
    return {"shape": array.shape, "data": text(array.tobytes())}


def random_feature(description):
    ragged = description.get("ragged")
    count = rng.choice([0, 1, 3, 200]) if ragged else int(np.prod(description["shape"]))
    # Now and then one does not fit.
    count += rng.random() < 0.002
    if description["dtype"] == "string":
        values = [rng.randbytes(rng.choice([0, 2, 130, 900])) for _ in range(count)]
        return train.Feature(bytes_list=train.BytesList(value=values))
    if description["dtype"] == "float32":
        values = [rng.uniform(-9, 9) for _ in range(count)]
        return train.Feature(float_list=train.FloatList(value=values))
    values = [rng.getrandbits(rng.choice([3, 20, 62])) - 2 for _ in range(count)]
    return train.Feature(int64_list=train.Int64List(value=values))


def random_descriptions(prefix, count):
    forms = [{"ragged": True}, {"shape": []}, {"shape": [2]}, {"shape": [8, 5]}]
    dtypes = ["string", "float32", "int64"]
    return {
        f"{prefix}{i}": {"dtype": rng.choice(dtypes), **rng.choice(forms)} for i in range(count)
    }


def specs_of(descriptions, fixed):
    def spec(dtype, shape=None, ragged=False):
        return tf.io.RaggedFeature(tf.as_dtype(dtype)) if ragged else fixed(shape, dtype)

    return {name: spec(**each) for name, each in descriptions.items()}


def random_case():
    context = random_descriptions("c", rng.randrange(3))
    lists = random_descriptions("l", rng.randrange(1, 4))
    records = []
    for _ in range(rng.randrange(1, 7)):
        record = train.SequenceExample()
        for name, each in context.items():
            record.context.feature[name].CopyFrom(random_feature(each))
        for name, each in lists.items():
            if rng.random() < 0.85:
                steps = [random_feature(each) for _ in range(rng.choice([0, 1, 4, 9]))]
                record.feature_lists.feature_list[name].feature.extend(steps)
        records.append(record.SerializeToString())

    def sequence(shape, dtype):
        return tf.io.FixedLenSequenceFeature(shape, dtype, allow_missing=True)

    case = {"records": [text(each) for each in records], "context": context, "featureLists": lists}
    try:
        parsed = tf.io.parse_sequence_example(
            records, specs_of(context, tf.io.FixedLenFeature), specs_of(lists, sequence)
        )
    except tf.errors.InvalidArgumentError:
        return {**case, "expected": None}
    columns = [{name: plain(each) for name, each in part.items()} for part in parsed[:2]]
    lengths = {name: each.numpy().tolist() for name, each in parsed[2].items()}
    return {**case, "expected": [*columns, lengths]}


print(json.dumps([random_case() for _ in range(150)]))
