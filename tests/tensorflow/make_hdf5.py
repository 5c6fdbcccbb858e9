"""Writes HDF5 files with every structure that the reader knows, and what h5py reads from them.

`make_hdf5.py FOLDER` makes the small files of tests/fixtures/hdf5. With `--large`, the groups, heaps
and indexes have enough members for several levels.
"""

import hashlib
import json
import os
import sys

import h5py
import numpy as np

random = np.random.default_rng(1)
LARGE = "--large" in sys.argv


def draw(shape, dtype="<f4"):
    values = random.integers(0, 100, shape)
    return (values + 1j * values[::-1] if np.dtype(dtype).kind == "c" else values).astype(dtype)


def add_types(group):
    for dtype in ["?", "i1", "<u2", ">i4", ">u8", "<f2", ">f4", "<f8", "<c8", ">c16"]:
        group[dtype.replace("?", "bool")] = draw((2, 3), dtype)
    group["enum"] = draw(3, h5py.enum_dtype({"off": 0, "on": 1}, "i1"))
    group["type"] = np.dtype("<i2")
    group.create_dataset("committed", data=draw(3, "<i2"), dtype=group["type"])
    group["fixed"] = np.array([b"a", b"", b"abc"])
    group["varying"] = np.array([["é", ""], ["x" * 300, "y"]], h5py.string_dtype())
    group["scalar"] = 1.5
    group["empty"] = np.zeros((0, 3))
    group["record"] = np.zeros(2, "i4,f4")


def create_with(group, name, values, prepare):
    settings = h5py.h5p.create(h5py.h5p.DATASET_CREATE)
    prepare(settings)
    kind, space = h5py.h5t.py_create(values.dtype), h5py.h5s.create_simple(values.shape)
    h5py.Dataset(h5py.h5d.create(group.id, name.encode(), kind, space, settings))[...] = values


def allocate_early(settings):
    settings.set_chunk((2, 2))
    settings.set_alloc_time(h5py.h5d.ALLOC_TIME_EARLY)


def add_layouts(group):
    create_with(group, "compact", draw((2, 3)), lambda own: own.set_layout(h5py.h5d.COMPACT))
    create_with(group, "implicit", draw((3, 5)), allocate_early)
    group.create_dataset("unwritten", (2, 3), "<i2", fillvalue=7)
    shape = (150, 301) if LARGE else (5, 7)
    filters = {"compression": "gzip", "shuffle": True, "fletcher32": True}
    for index, settings in {
        "single": {"chunks": shape},
        "fixed": {"chunks": (2, 3), "maxshape": (400, 400) if LARGE else (5, 12)},
        "extensible": {"chunks": (2, 3), "maxshape": (shape[0] + 4, None)},
        "tree": {"chunks": (2, 3), "maxshape": (None, None)},
    }.items():
        group.create_dataset(index, data=draw(shape), **settings)
        group.create_dataset(f"{index} filtered", data=draw(shape, ">i2"), **settings, **filters)
    group.create_dataset("lzf", data=np.arange(600).reshape(20, 30) % 7, compression="lzf")
    group.create_dataset("scaled", data=draw(4, "<i4"), scaleoffset=0)
    group.create_dataset("names", data=["a", "bc", "d"], chunks=(2,), compression="gzip")
    # These have pages of which only some are written.
    for name, size, limit in [("gaps", 2500, 2500), ("far", 140_000, None)][: 2 if LARGE else 1]:
        sparse = group.create_dataset(
            name, (size,), "i1", chunks=(1,), maxshape=(limit,), fillvalue=3
        )
        sparse[size - 2] = 9


def add_members(group):
    """Past eight links or attributes, the newer formats keep them in a heap."""
    for i in range(9000 if LARGE else 10):
        group[f"member {i} {'-' * 60}"] = np.int16(i)
    for i in range(300 if LARGE else 10):
        group.attrs[f"note {i}"] = i
    group.attrs["huge"] = np.arange(1500, dtype="<i4")


def write(name, **settings):
    with h5py.File(name, "w", **settings) as file:
        add_types(file.create_group("types"))
        add_layouts(file.create_group("layouts"))
        add_members(file.create_group("members"))
        for i in range(10):
            file.attrs[f"key {i}"] = f"välue {i}"
        file.attrs["fixed"] = np.bytes_("text")
        file["types/up"] = file["/"]
        file["types/second"] = file["types/scalar"]
        file["types/soft"] = h5py.SoftLink("up/layouts/./lzf")
        file["loop"] = h5py.SoftLink("/loop")
        file["outside"] = h5py.ExternalLink("other.h5", "/w")


def describe(dataset):
    if dataset.dtype.names:
        return "compound values of 8 bytes"
    if dataset.scaleoffset is not None:
        return "scaleoffset"
    array = np.asarray(dataset[()])
    digest = hashlib.sha256()
    if array.dtype.kind in "OS":
        for item in array.ravel():
            digest.update(len(item).to_bytes(8, "little") + item)
        return ["string", list(array.shape), digest.hexdigest()]
    digest.update(array.astype(array.dtype.newbyteorder("<")).tobytes())
    return [array.dtype.name, list(array.shape), digest.hexdigest()]


def read(name):
    found = {}

    def visit(path, item):
        if isinstance(item, h5py.Dataset):
            found[path] = describe(item)

    with h5py.File(name) as file:
        file.visititems(visit)
    return found


os.chdir(sys.argv[1])
FILES = {
    "earliest.h5": {"libver": "earliest", "userblock_size": 1024},
    "latest.h5": {"libver": "latest", "track_order": True},
}
if LARGE:
    FILES |= {f"{version}.h5": {"libver": (version, version)} for version in ["v108", "v110"]}
for name, settings in FILES.items():
    h5py.get_config().track_order = settings.get("track_order", False)
    write(name, **settings)
with open("expected.json", "w") as out:
    json.dump({name: read(name) for name in FILES}, out)
