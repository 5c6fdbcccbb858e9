"""Prints the milliseconds that NumPy takes for each job on two mapped safetensors files."""

import json
import sys
import time

import numpy as np

ROUNDS = 9


def weights_of(path):
    mapped = np.memmap(path, mode="r")
    start = 8 + int(mapped[:8].view("<u8")[0])
    header = json.loads(mapped[8:start].tobytes())
    offsets = [header[name]["data_offsets"] for name in sorted(header)]
    return [np.asarray(mapped[start + a : start + b]).view("<f4") for a, b in offsets]


def check(first, _):
    return all(np.isfinite(weight).all() for weight in weights_of(first))


def stats(first, _):
    return [
        (w.min(), w.max(), w.mean(), w.std(), np.count_nonzero(w == 0), np.isnan(w).sum())
        for w in weights_of(first)
    ]


def diff(first, second):
    pairs = zip(weights_of(first), weights_of(second), strict=True)
    return [(np.allclose(a, b), np.abs(a - b).max()) for a, b in pairs]


def milliseconds(job):
    start = time.perf_counter()
    job(*sys.argv[1:])
    return (time.perf_counter() - start) * 1000


times = {
    job.__name__: min(milliseconds(job) for _ in range(ROUNDS)) for job in (check, stats, diff)
}
print(json.dumps(times))
