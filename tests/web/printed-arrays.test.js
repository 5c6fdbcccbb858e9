// What TensorFlow and NumPy print is read, or refused by its name.
import { eventually, pageTests, paste } from "../support/inspector.js";

const test = pageTests();

/** Each has a type other than that of the one before, so the page shows that it has arrived. */
const READ = [
  ["tf.Tensor(3.5, shape=(), dtype=float32)", "float32 []", ["3.5"]],
  ["<tf.Tensor: shape=(), dtype=int32, numpy=np.int32(-7)>", "int32 []", ["-7"]],
  ["tf.Tensor(b'hello', shape=(), dtype=string)", "string []", ['"hello"']],
  [
    "<tf.Tensor: shape=(2,), dtype=string, numpy=array([b'a ]', b\"it's \\xc3\\xa9\"], dtype=object)>",
    "string [2]",
    ['"a ]"', '"it\'s é"'],
  ],
  ["<tf.Tensor: shape=(), dtype=string, numpy=b''>", "string []", ['""']],
  ["array(['né'], dtype='<U2')", "string [1]", ['"né"']],
  [
    "tf.Tensor([1. +2.j 3.5-4.j], shape=(2,), dtype=complex64)",
    "complex64 [2]",
    ["1+2j", "3.5-4j"],
  ],
  ["tf.Tensor((1+2j), shape=(), dtype=complex128)", "complex128 []", ["1+2j"]],
  [
    "<tf.Variable 'dense/bias:0' shape=(1, 2) dtype=float32, numpy=\narray([[ nan, -inf]], dtype=float32)>",
    "float32 [1, 2]",
    ["nan", "-inf"],
  ],
  ["<Variable path=d/bias, shape=(2,), dtype=float32, value=[0. 1.]>", "float32 [2]", ["0", "1"]],
  ["tf.Tensor([], shape=(0, 3), dtype=float32)", "float32 [0, 3]", []],
  ["array([], shape=(2, 0), dtype=int64)", "int64 [2, 0]", []],
  ["[20240131, 9007199254740993]", "int64 [2]", ["20240131", "9007199254740993"]],
  ["[20240131. 0.5]", "float64 [2]", ["20240131", "0.5"]],
  ["Out[3]: array([ True, False])", "bool [2]", ["true", "false"]],
  ["[np.float32(1.5), np.float32(2.0)]", "float32 [2]", ["1.5", "2"]],
];

const REFUSED = [
  ["[1 2 3] 4 5 6", /Expected nothing after the array, found "4 5 6"/],
  ["[[1 2] [3 4]", /found the end of the text/],
  ["[1 2 ... 8 9]", /left out some values/],
  ["tf.Tensor([1 2], shape=(3,), dtype=int32)", /printed shape \[3\], found \[2\]/],
  ["<tf.RaggedTensor [[1, 2], [3]]>", /RaggedTensor is not read/],
  ["<KerasTensor shape=(None, 4), dtype=float32, sparse=False, name=x>", /without any values/],
  ["tensor([1., 2.])", /PyTorch tensor is not read/],
];

test("printed scalars, strings, complex numbers, variables and empty arrays are read", async (page) => {
  for (const [text, type, cells] of READ) {
    await paste(page, text);
    await eventually(page.locator(".summary code"), type);
    await eventually(page.getByRole("gridcell"), cells);
  }
});

test("a printed form that is not read is named", async (page) => {
  for (const [text, message] of REFUSED) {
    await paste(page, text);
    await eventually(page.getByRole("dialog").getByRole("alert"), message);
  }
});
