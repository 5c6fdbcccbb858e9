// A small Example, and protobufjs's message of it.
import { floats } from "../calls/inputs.js";

const utf8 = new TextEncoder();

export const FEATURES = {
  label: { dtype: "int64" },
  name: { dtype: "string" },
  x: { dtype: "float32", shape: [8] },
};

export const range = (count) => Array.from({ length: count }, (_, i) => i);
export const rowOf = (size, i = 0) => ({
  label: BigInt(i % 10),
  name: `user-${i}`,
  x: floats(size),
});

export const floatList = (value) => ({ floatList: { value } });
export const intList = (value) => ({ int64List: { value } });
export const messageOf = ({ label, name, x }) => ({
  features: {
    feature: {
      label: intList([Number(label)]),
      name: { bytesList: { value: [utf8.encode(name)] } },
      x: floatList(x),
    },
  },
});
