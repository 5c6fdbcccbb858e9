// What a file holds beside tensors: its metadata, and its inputs and outputs.
import type { Signature } from "tensorproto/files";
import { useState } from "preact/hooks";
import { Facts, pageOf, Pager } from "../parts/small.js";
import type { FileSummary } from "../display/types.js";
import { byteSize, shapeText, visible } from "../display/words.js";
import { scalesText, signaturesByUse } from "../display/library.js";

type EndInfo = Signature["inputs"][string];

interface Line {
  side: string;
  name: string;
  info: EndInfo;
}

const PAGE_LINES = 200;

/** A composite tensor's components follow it. */
function linesOf(side: string, name: string, info: EndInfo): Line[] {
  const components = info.encoding.kind === "composite" ? info.encoding.components : [];
  return [
    { side, name, info },
    ...components.flatMap((component, i) => linesOf("", `${name} [${i}]`, component)),
  ];
}

function encodingText({ encoding }: EndInfo): string {
  if (encoding.kind === "dense") return encoding.name;
  if (encoding.kind === "composite") {
    return `composite: ${encoding.typeSpec?.className || (encoding.typeSpec?.class ?? "no type")}`;
  }
  const { valuesName, indicesName, denseShapeName } = encoding;
  return `sparse: values ${valuesName}, indices ${indicesName}, shape ${denseShapeName}`;
}

function InfoTable({ name, method, lines }: { name: string; method?: string; lines: Line[] }) {
  const [page, setPage] = useState(0);
  const { start, end } = pageOf(page, PAGE_LINES);
  const hasScales = lines.some(({ info }) => info.quantization);
  return (
    <div class="signature" role="group" aria-label={name} tabIndex={0}>
      <table>
        <caption>
          <b>{visible(name)}</b> <span class="muted">{visible(method ?? "")}</span>
        </caption>
        <thead>
          <tr>
            {[
              "Side",
              "Name",
              "Dtype",
              "Shape",
              ...(hasScales ? ["Quantization"] : []),
              "Tensor",
            ].map((title) => (
              <th scope="col">{title}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {lines.slice(start, end).map(({ side, name, info }) => (
            <tr>
              <td class="muted">{side}</td>
              <th scope="row">{visible(name)}</th>
              <td>{info.dtype}</td>
              <td>{info.encoding.kind !== "composite" && shapeText(info.shape)}</td>
              {hasScales && <td>{info.quantization && scalesText(info.quantization)}</td>}
              <td>{visible(encodingText(info))}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <Pager page={page} size={PAGE_LINES} total={lines.length} onTurn={setPage} />
    </div>
  );
}

const signatureLines = ({ inputs, outputs }: Signature): Line[] =>
  Object.entries({ input: inputs, output: outputs }).flatMap(([side, infos]) =>
    Object.keys(infos)
      .sort()
      .flatMap((name) => linesOf(side, name, infos[name]!)),
  );

function Metadata({ metadata }: Pick<FileSummary, "metadata">) {
  const [page, setPage] = useState(0);
  const { start, end } = pageOf(page, PAGE_LINES);
  return (
    <div class="metadata">
      <h2>Metadata</h2>
      <Facts facts={metadata.slice(start, end)} />
      <Pager page={page} size={PAGE_LINES} total={metadata.length} onTurn={setPage} />
    </div>
  );
}

/** A model's ends in one line, such as `serving_default: x float32 [?, 4] → y float32 [?, 1]`. */
export function SignatureLine({ ends }: Pick<FileSummary, "ends">) {
  return (
    ends && (
      <p class="signature-line muted">
        {ends.signature && <b>{ends.signature}: </b>}
        <code>{ends.inputs}</code> → <code>{ends.outputs}</code>
      </p>
    )
  );
}

export function FileDetails({
  format,
  size,
  facts,
  metadata,
  metaGraphs,
  tensorInfo,
}: FileSummary) {
  return (
    <>
      <Facts facts={[["Format", format], ["Size", byteSize(size)], ...facts]} />
      {metadata.length > 0 && <Metadata metadata={metadata} />}
      {tensorInfo && <InfoTable name="TensorInfo" lines={linesOf("", "tensor", tensorInfo)} />}
      {metaGraphs.map(({ tags, tensorflowVersion, signatures }) => (
        <>
          <h2>
            Signatures{tags.length > 0 && ` for ${visible(tags.join(", "))}`}{" "}
            {tensorflowVersion && (
              <span class="muted">TensorFlow {visible(tensorflowVersion)}</span>
            )}
          </h2>
          {Object.keys(signatures).length === 0 && <p class="muted">There are none.</p>}
          {signaturesByUse(signatures).map(([name, signature]) => (
            <InfoTable
              name={name}
              method={signature.methodName}
              lines={signatureLines(signature)}
            />
          ))}
        </>
      ))}
    </>
  );
}
