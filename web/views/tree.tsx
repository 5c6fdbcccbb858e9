// Variants and resource handles.
import { useState } from "preact/hooks";
import { Alert, pageOf, Pager } from "../parts/small.js";
import type { ViewProps } from "../parts/tensor-page.js";
import { engine } from "../state/engine.js";
import { useAnswer } from "../state/hooks.js";
import { show } from "../state/session.js";
import type { TreeItem } from "../worker/tree.js";

const PAGE_ITEMS = 100;
/** Branches start open while they are this few, down to this depth. */
const FEW_ITEMS = 4;
const OPEN_DEPTH = 3;

interface Place {
  id: number;
  path: number[];
}

function Node({ item, place, startsOpen }: { item: TreeItem; place: Place; startsOpen: boolean }) {
  const [isOpen, setOpen] = useState(startsOpen);
  const heading = (
    <>
      <b>{item.label}</b> {item.detail}
    </>
  );
  if (item.children > 0) {
    return (
      <details open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
        <summary>{heading}</summary>
        {isOpen && <Branches place={place} total={item.children} />}
      </details>
    );
  }
  return (
    <div class="leaf">
      {heading}{" "}
      {item.preview !== undefined && (
        <>
          <button class="chip" aria-label={`Open ${item.label}`} onClick={() => void show(place)}>
            Open
          </button>
          <pre>{item.preview}</pre>
        </>
      )}
    </div>
  );
}

function Branches({ place: { id, path }, total }: { place: Place; total: number }) {
  const [page, setPage] = useState(0);
  const range = pageOf(page, PAGE_ITEMS);
  const { value, error } = useAnswer(
    async () => ({ first: range.start, items: await engine.tree(path, range) }),
    [page],
  );
  return (
    <>
      <Alert>{error}</Alert>
      <Pager page={page} size={PAGE_ITEMS} total={total} onTurn={setPage} />
      <ul>
        {value?.items.map((item, i) => (
          <li key={value.first + i}>
            <Node
              item={item}
              place={{ id, path: [...path, value.first + i] }}
              startsOpen={total <= FEW_ITEMS && path.length < OPEN_DEPTH}
            />
          </li>
        ))}
      </ul>
    </>
  );
}

export function TreeView({ subject, contents }: ViewProps) {
  return (
    <div class="tree" role="group" aria-label="Tree" tabIndex={0}>
      <Branches place={{ id: subject.target.id, path: [] }} total={contents.count} />
    </div>
  );
}
