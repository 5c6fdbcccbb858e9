// What protobufjs and pbf make of proto/, as data that can be sent to a browser.
import { readFileSync } from "node:fs";
import { compileRaw } from "pbf/compile";
import protobuf from "protobufjs";
import schema from "protocol-buffers-schema";

const source = ["types", "tensor_shape", "resource_handle", "tensor"]
  .map((name) =>
    readFileSync(new URL(`../../../proto/tensorflow/${name}.proto`, import.meta.url), "utf8"),
  )
  .join("")
  .replace(/^(syntax|package|import) .*/gm, "")
  .replace(/^/, 'syntax = "proto3";');

export const schemas = {
  protobufjsSchema: protobuf.parse(source).root.toJSON(),
  pbfCode: compileRaw(schema.parse(source), { legacy: true }),
};
