import { decode, encode } from "tensorproto";

globalThis.recode = (bytes) => encode(decode(bytes));
