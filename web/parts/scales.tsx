// The scale and the zero point of each channel of a quantized tensor.
import type { Entry } from "tensorproto/files";
import { useLayoutEffect, useState } from "preact/hooks";
import { rounded } from "../display/words.js";
import { goTo, selection } from "../state/selection.js";
import { pageOf, Pager } from "./small.js";

const PAGE_CHANNELS = 8;

/** The table turns to the channel of the selected element. */
export function Scales({ scales, zeroPoints, axis }: NonNullable<Entry["quantization"]>) {
  const { cursor } = selection.value;
  const [page, setPage] = useState(0);
  const selected = cursor[axis] ?? 0;
  useLayoutEffect(() => setPage(Math.floor(selected / PAGE_CHANNELS)), [selected]);
  const { start, end } = pageOf(page, PAGE_CHANNELS);
  return (
    <section class="scales" aria-label="Scales">
      <h2>Scales along axis {axis}</h2>
      <table>
        <thead>
          <tr>
            {["Channel", "Scale", "Zero point"].map((title) => (
              <th scope="col">{title}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {Array.from(scales.subarray(start, end), (scale, i) => (
            <tr aria-current={start + i === selected}>
              <th scope="row">
                <button
                  title="Go to this channel"
                  onClick={() => goTo(cursor.with(axis, start + i))}
                >
                  {start + i}
                </button>
              </th>
              <td>{rounded(scale)}</td>
              <td>{String(zeroPoints[start + i])}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <Pager first={0} page={page} size={PAGE_CHANNELS} total={scales.length} onTurn={setPage} />
    </section>
  );
}
