// One tensor: its summary, the views that suit it, and the details beside them.
import { signal } from "@preact/signals";
import type { FunctionComponent } from "preact";
import { useState } from "preact/hooks";
import { imageLayouts } from "../shared/layouts.js";
import type { Contents, Subject } from "../shared/types.js";
import { plural, rounded, typeText } from "../shared/words.js";
import { opened, reference, show } from "../state/session.js";
import { BytesView } from "../views/bytes.js";
import { CompareView } from "../views/compare.js";
import { GridView } from "../views/grid.js";
import { HeatmapView } from "../views/heatmap.js";
import { ImagesView, PicturesView } from "../views/images.js";
import { LineView, StepsView } from "../views/line.js";
import { TreeView } from "../views/tree.js";
import { Details, SpecialButtons } from "./details.js";
import { ExportButton } from "./export.js";
import { moveByKey } from "./keys.js";
import { Alert } from "./small.js";

export interface ViewProps {
  subject: Subject & { key: number };
  contents: Contents;
}

const VIEWS = {
  Steps: StepsView,
  Image: ImagesView,
  Pictures: PicturesView,
  Tree: TreeView,
  Heatmap: HeatmapView,
  Line: LineView,
  Values: GridView,
  Bytes: BytesView,
  Compare: CompareView,
} satisfies Record<string, FunctionComponent<ViewProps>>;

type ViewName = keyof typeof VIEWS;

/** Up to this many elements are best read as numbers. */
const FEW_ELEMENTS = 32;

/** The user's last choice. It holds for tensors that would have opened in the same view. */
const choice = signal<{ view: ViewName; instead: ViewName; opened: number } | null>(null);

function viewsFor(contents: Contents): { offered: ViewName[]; first: ViewName } {
  const { dtype, shape, count, stats, warnings, hasSteps, hasPictures } = contents;
  const isDrawable = stats !== null && count > 1;
  const isMany = isDrawable && count > FEW_ELEMENTS;
  const isVector = shape.filter((size) => size > 1).length < 2;
  const isImage = isDrawable && !isVector && !dtype.startsWith("complex");
  const isTree = count > 0 && (dtype === "variant" || dtype === "resource");
  const table: [ViewName, offered: boolean, suits: boolean][] = [
    ["Steps", hasSteps, true],
    ["Image", isImage, isMany && imageLayouts(shape)[0]?.likely === true],
    ["Pictures", hasPictures, true],
    ["Tree", isTree, true],
    ["Heatmap", isDrawable && shape.length > 1, isMany && !isVector],
    ["Line", isDrawable, isMany],
    ["Values", true, warnings.length === 0],
    ["Bytes", true, true],
    ["Compare", true, false],
  ];
  const [first] = table.find(([, isOffered, suits]) => isOffered && suits)!;
  const others = table.filter(([name, isOffered]) => isOffered && name !== first);
  return { offered: [first, ...others.map(([name]) => name)], first };
}

function summaryOf({ count, stats }: Contents): string {
  const parts = [plural(count, "value")];
  if (stats && count > 1 && !Number.isNaN(stats.min)) {
    const [min, max, mean] = [stats.min, stats.max, stats.mean].map((value) => rounded(value, 4));
    const isConstant = stats.min === stats.max && stats.nans + stats.infinities === 0;
    parts.push(isConstant ? `all ${min}` : `from ${min} to ${max}, mean ${mean}`);
  }
  return parts.join(", ");
}

function Views(props: ViewProps) {
  const { offered, first } = viewsFor(props.contents);
  const [view, setView] = useState(() => {
    const last = choice.peek();
    if (!last || !offered.includes(last.view)) return first;
    if (last.view === "Compare" && reference.peek()) return last.view;
    return last.opened === opened.peek() && last.instead === first ? last.view : first;
  });
  const choose = (view: ViewName): void => {
    choice.value = { view, instead: first, opened: opened.peek() };
    setView(view);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const at = { row: 0, column: offered.indexOf(view) };
    const to = moveByKey(event, at, { rows: 1, columns: offered.length });
    if (!to) return;
    choose(offered[to.column]!);
    document.getElementById(`tab-${offered[to.column]}`)!.focus();
  };
  const View = VIEWS[view];
  return (
    <div class="views">
      <div role="tablist" aria-label="Views" onKeyDown={onKeyDown}>
        {offered.map((name) => (
          <button
            id={`tab-${name}`}
            role="tab"
            aria-selected={name === view}
            tabIndex={name === view ? 0 : -1}
            onClick={() => choose(name)}
          >
            {name}
          </button>
        ))}
      </div>
      <div class="view" role="tabpanel" aria-labelledby={`tab-${view}`}>
        <View {...props} />
      </div>
    </div>
  );
}

export function TensorPage({ subject }: Pick<ViewProps, "subject">) {
  const { title, target, contents, fault } = subject;
  return (
    <main class="tensor">
      <div class="tensor-head">
        <h1>{title}</h1>
        {contents && <ExportButton subject={subject} contents={contents} />}
        {contents && (
          <p class="summary">
            <code>{typeText(contents)}</code> <span>{summaryOf(contents)}</span>{" "}
            <SpecialButtons contents={contents} />
            {target.path && (
              <button class="chip" onClick={() => void show({ id: target.id })}>
                Back to the tree
              </button>
            )}
          </p>
        )}
        {contents?.warnings.map(({ message }) => (
          <p class="warning">{message}</p>
        ))}
        <Alert>{fault?.message}</Alert>
      </div>
      {contents ? (
        <>
          <Views subject={subject} contents={contents} />
          <Details subject={subject} contents={contents} />
        </>
      ) : (
        <div class="view">
          <BytesView subject={subject} />
        </div>
      )}
    </main>
  );
}
