// One tensor: its summary, the views that suit it, and the details beside them.
import { batch } from "@preact/signals";
import type { FunctionComponent } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Details, SpecialButtons } from "../parts/details.js";
import { ExportButton } from "../parts/export.js";
import { editPaste } from "../parts/inputs.js";
import { Alert } from "../parts/small.js";
import { Tabs } from "../parts/tabs.js";
import {
  type Contents,
  keyOf,
  type Subject,
  type TensorAddress,
  type ViewProps,
} from "../display/types.js";
import { figure, plural, typeText } from "../display/words.js";
import { input, show, visits } from "../state/session.js";
import { chooseView, view, type ViewName, viewsFor } from "../state/view.js";
import { BucketsView, describeBuckets } from "../views/buckets.js";
import { BytesView } from "../views/bytes.js";
import { CompareView } from "../views/compare.js";
import { GridView } from "../views/grid.js";
import { HeatmapView } from "../views/heatmap.js";
import { ImagesView, PicturesView } from "../views/images.js";
import { LineView, StepsView } from "../views/line.js";
import { TreeView } from "../views/tree.js";

const VIEWS: Record<ViewName, FunctionComponent<ViewProps>> = {
  Steps: StepsView,
  Histogram: BucketsView,
  Image: ImagesView,
  Pictures: PicturesView,
  Tree: TreeView,
  Heatmap: HeatmapView,
  Line: LineView,
  Values: GridView,
  Bytes: BytesView,
  Compare: CompareView,
};

function summaryOf({ count, stats, isComplex, buckets }: Contents): string {
  if (buckets) return describeBuckets(buckets);
  const values = plural(count, "value");
  if (!stats || count < 2 || Number.isNaN(stats.min)) return values;
  const [min, max, mean] = [stats.min, stats.max, stats.mean].map((value) =>
    figure(value, stats, 4),
  );
  const isConstant = stats.min === stats.max && stats.nans + stats.infinities === 0;
  if (isConstant) return `${values}, all ${isComplex ? "of magnitude " : ""}${min}`;
  return `${values}, ${isComplex ? "magnitudes " : ""}from ${min} to ${max}, mean ${mean}`;
}

function Views(props: ViewProps) {
  const { subject, contents } = props;
  const shown = view.value;
  const choose = (name: ViewName): void =>
    batch(() => {
      if (name !== shown) visits.value++;
      chooseView(name, contents, subject.target.opening);
    });
  const View = VIEWS[shown];
  return (
    <Tabs label="Views" names={viewsFor(contents)} chosen={shown} onChoose={choose}>
      <View key={shown === "Steps" ? contents.series : keyOf(subject.target)} {...props} />
    </Tabs>
  );
}

/** It takes the focus from the button that opened the tensor, which is gone. */
function BackToTree({ target: { opening, id } }: { target: TensorAddress }) {
  const ref = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => ref.current!.focus(), []);
  return (
    <button ref={ref} class="chip" onClick={() => void show({ opening, id })}>
      Back to the tree
    </button>
  );
}

function Quantized({ subject: { target, quantizedAs } }: { subject: Subject }) {
  const { isAsStored } = target;
  return (
    <p class="fill muted">
      It is quantized to {quantizedAs}
      {isAsStored ? "" : ", and shown dequantized"}.{" "}
      <button class="chip" onClick={() => void show({ ...target, isAsStored: !isAsStored })}>
        {isAsStored ? "Show the values" : "Show the integers"}
      </button>
    </p>
  );
}

export function TensorPage({ subject }: { subject: Subject }) {
  const { title, target, contents, fault } = subject;
  const [key, source] = [keyOf(target), input.value];
  return (
    <main class="tensor">
      <div class="tensor-head" key={`head ${key}`}>
        <h1>{title}</h1>
        {contents && <ExportButton subject={subject} contents={contents} />}
        {contents && (
          <p class="summary">
            <code>{typeText(contents)}</code> <span>{summaryOf(contents)}</span>{" "}
            <SpecialButtons subject={subject} contents={contents} />
            {target.path && <BackToTree target={target} />}
          </p>
        )}
        {contents?.fill && <p class="fill muted">{contents.fill}</p>}
        {subject.quantizedAs && <Quantized subject={subject} />}
        {fault && source?.kind === "text" && (
          <button class="export" onClick={() => editPaste(source.text)}>
            Edit the text
          </button>
        )}
        {contents?.warnings.map(({ message }) => (
          <p class="warning">{message}</p>
        ))}
        <Alert>{fault?.message}</Alert>
      </div>
      {contents ? (
        <>
          <Views subject={subject} contents={contents} />
          <Details key={key} subject={subject} contents={contents} />
        </>
      ) : (
        <div class="view">
          <BytesView key={key} subject={subject} />
        </div>
      )}
    </main>
  );
}
