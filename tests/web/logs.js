// Event files, written field by field.
import { writeRecords } from "tensorproto/files";
import { concat, field, tag, utf8, varintField } from "../support/bytes.js";

const TIME = concat(tag(1, 1), new Uint8Array(Float64Array.of(1e9).buffer));

export const logHeader = () => writeRecords([concat(TIME, field(3, utf8("brain.Event:2")))]);

/** The records of a scalar, from `[step, value]` pairs. */
export const scalarRecords = (name, points) =>
  writeRecords(
    points.map(([step, value]) => {
      const simpleValue = concat(tag(2, 5), new Uint8Array(Float32Array.of(value).buffer));
      return concat(
        TIME,
        varintField(2, step),
        field(5, field(1, field(1, utf8(name)), simpleValue)),
      );
    }),
  );

export const lossLog = (...points) => concat(logHeader(), scalarRecords("loss", points));

/** The record of a tensor that is logged for a plugin. */
export function pluginRecord(name, plugin, step, proto) {
  const metadata = field(9, field(1, field(1, utf8(plugin))));
  const value = field(1, field(1, utf8(name)), field(8, proto), metadata);
  return writeRecords([concat(TIME, varintField(2, step), field(5, value))]);
}

/** A picture of this size, as the browser encodes it. */
export async function pictureOf(page, width, height, type = "image/png") {
  const url = await page.evaluate(
    ({ type, ...size }) => Object.assign(document.createElement("canvas"), size).toDataURL(type),
    { width, height, type },
  );
  return new Uint8Array(Buffer.from(url.split(",")[1], "base64"));
}
