"""Writes the TensorFlow Datasets folders of tests/fixtures/tfds. Usage: make_tfds.py OUT

It needs Python 3.10, "tensorflow-cpu<2.16", tensorflow-datasets, "tensorflow-metadata>=1.12" and
"setuptools<80", from conda-forge.
"""

import json
import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np
import tensorflow as tf
import tensorflow_datasets as tfds

tfds.core.utils.gcs_utils._is_gcs_disabled = True  # Nothing is looked up online.
F = tfds.features
out = Path(sys.argv[1])
rng = np.random.default_rng(1)


def pixels(*shape):
    return rng.integers(0, 256, shape, np.uint8)


class Strokes(tfds.core.GeneratorBasedBuilder):
    """Noisy pictures of one stroke each, for the manual to train on."""

    VERSION = tfds.core.Version("1.0.0")

    def _info(self):
        label = F.ClassLabel(names=["across", "down", "slanted"])
        features = F.FeaturesDict({"image": F.Image(shape=(8, 8, 1)), "label": label})
        return tfds.core.DatasetInfo(builder=self, features=features)

    def _split_generators(self, _):
        return {"train": self._generate_examples(120), "test": self._generate_examples(30)}

    def _generate_examples(self, count):
        for i in range(count):
            image, place = pixels(8, 8) // 4, int(rng.integers(3, 5))
            image[[(place, slice(None)), (slice(None), place), np.eye(8, dtype=bool)][i % 3]] = 255
            yield i, {"image": image[..., None], "label": i % 3}


class Kinds(tfds.core.GeneratorBasedBuilder):
    """The ways in which TensorFlow Datasets stores a feature."""

    VERSION = tfds.core.Version("1.0.0")

    def _info(self):
        step = {"reward": np.float32, "view": F.Tensor(shape=(2,), dtype=np.int16, encoding="zlib")}
        features = {
            "deflated": F.Tensor(shape=(2, 3), dtype=np.float64, encoding="zlib"),
            "rows": F.Tensor(shape=(None, 2), dtype=np.int32, encoding="zlib"),
            "any": F.Tensor(shape=(None, None), dtype=np.uint8, encoding="bytes"),
            "double": F.Scalar(np.float64),
            "photo": F.Image(shape=(None, None, 3)),
            "clip": F.Video(shape=(None, 2, 3, 3)),
            "sound": F.Audio(),
            "pair": F.Sequence(F.Text(), length=2),
            "nested": F.Sequence(F.Sequence(np.int32)),
            "steps": F.Dataset(step),
            "text": F.Translation(["de", "en"]),
            "versions": F.TranslationVariableLanguages(["de", "en"]),
            "tags": {"a/b": F.Sequence(F.ClassLabel(names=["x", "y z"]))},
        }
        return tfds.core.DatasetInfo(builder=self, features=F.FeaturesDict(features))

    def _split_generators(self, _):
        return {"train": self._generate_examples()}

    def _generate_examples(self):
        for i in range(1, 4):
            steps = [{"reward": k / 2, "view": np.array([k, -i], np.int16)} for k in range(i)]
            record = {
                "deflated": rng.random((2, 3)),
                "rows": pixels(i, 2).astype(np.int32),
                "any": pixels(i, 4 - i),
                "double": i / 4,
                "photo": pixels(i, 2, 3),
                "clip": pixels(i, 2, 3, 3),
                "sound": np.arange(i) - 1,
                "pair": ["a", str(i)],
                "nested": [list(range(k)) for k in range(i + 1)],
                "steps": steps,
                "text": {"de": f"Zahl {i}", "en": f"number {i}"},
                "versions": {"de": ["eins", "ein"][:i], "en": "one"},
                "tags": {"a/b": [i % 2] * i},
            }
            yield i, record


def build(kind):
    with tempfile.TemporaryDirectory() as scratch:
        builder = kind(data_dir=scratch)
        config = tfds.download.DownloadConfig(try_download_gcs=False, num_shards=2)
        builder.download_and_prepare(download_config=config)
        shutil.copytree(builder.data_dir, out / builder.name, dirs_exist_ok=True)
    return builder.info.features


def flat(value):
    """All the values of a feature in one list, with text for bytes."""
    if isinstance(value, tf.data.Dataset):
        steps = [flat(step) for step in value]
        return {name: [each for step in steps for each in step[name]] for name in steps[0]}
    if isinstance(value, dict):
        return {name: flat(each) for name, each in value.items()}
    array = value.flat_values if isinstance(value, tf.RaggedTensor) else value
    return [v.decode() if isinstance(v, bytes) else v for v in np.ravel(array.numpy()).tolist()]


build(Strokes)
typed = build(Kinds).to_json()
kinds = tfds.builder_from_directory(out / "kinds")
in_order = tfds.ReadConfig(interleave_cycle_length=1)
expected = [flat(record) for record in kinds.as_dataset(split="train", read_config=in_order)]
(out / "kinds.json").write_text(json.dumps(expected))
(out / "kinds-typed-features.json").write_text(json.dumps(typed))
