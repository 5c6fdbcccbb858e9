// The searchable list of tensors.
import { useEffect, useState } from "preact/hooks";
import { byteSize, plural, whole } from "../display/words.js";
import { engine } from "../state/engine.js";
import { useAnswer } from "../state/hooks.js";
import {
  chosen,
  listing,
  opened,
  overview,
  report,
  search,
  show,
  showOverview,
  targetOf,
  visits,
} from "../state/session.js";
import { moveByKey } from "./keys.js";
import { isLiveLogOnShow, pendingChanges } from "./notices.js";
import { type Box, itemsIn, px, Scroller } from "./scroller.js";
import { Name } from "./small.js";
import { listWidth, Splitter } from "./splitter.js";

const ROW_HEIGHT = 46;
const MARGIN_ROWS = 10;
const STATE_REMARKS = {
  listing: " so far",
  stopped: " before the listing was cancelled",
  complete: "",
};
const ACTIVE = "aria-activedescendant";

/** Rows arrive late and scroll out of existence, so the chosen one names itself to the list. */
function announceWhileDrawn(row: HTMLElement | null): () => void {
  const list = row?.closest("[role=listbox]");
  list?.setAttribute(ACTIVE, row!.id);
  return () => {
    if (list?.getAttribute(ACTIVE) === row?.id) list?.removeAttribute(ACTIVE);
  };
}

function Rows({ port, query, total }: { port: Box; query: string; total: number }) {
  const page = itemsIn(port.top, port.height, ROW_HEIGHT, total, MARGIN_ROWS);
  const { value } = useAnswer(() => engine.rows(opened.value, query, page), [query, page]);
  return value?.rows.map(({ id, title, place, type }, i) => (
    <div
      key={id}
      id={`entry-${id}`}
      ref={id === chosen.value?.id ? announceWhileDrawn : undefined}
      class="entry"
      role="option"
      aria-selected={id === chosen.value?.id}
      aria-posinset={value.start + i + 1}
      aria-setsize={total}
      title={`${title}\n${place}`}
      style={{ top: px((value.start + i) * ROW_HEIGHT - port.top), height: px(ROW_HEIGHT) }}
      onClick={() => void show(targetOf(id))}
    >
      <Name class="entry-name" text={title} />
      <div class="entry-detail">
        {type === null ? <span class="bad">unreadable</span> : <code>{type}</code>} {place}
      </div>
    </div>
  ));
}

async function showFirstMatch(): Promise<void> {
  const [opening, query, visit] = [opened.peek(), search.peek(), visits.peek()];
  const id = await engine.firstMatch(opening, query);
  const isStillWanted = query === search.peek() && visit === visits.peek();
  if (id !== null && isStillWanted) await show({ opening, id });
}

export function EntryList() {
  const { files, count, overviews, state, isFull } = listing.value!;
  const query = search.value;
  const id = chosen.value?.id ?? null;
  const { value: found } = useAnswer(
    () => engine.rank(opened.value, query, id),
    [query, count, id],
  );
  const total = found?.total ?? 0;
  // The row that keys move from. It runs ahead of the worker while a key repeats.
  const [active, setActive] = useState(-1);
  useEffect(() => setActive(found?.rank ?? -1), [found?.rank, found?.query]);

  const showRow = async (start: number, isVisit: boolean): Promise<void> => {
    setActive(start);
    const [row] = (await engine.rows(opened.value, search.value, { start, end: start + 1 })).rows;
    if (row) await show(targetOf(row.id), { isVisit });
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const to = moveByKey(event, { row: active, column: 0 }, { rows: total, columns: 1 });
    // Back skips the rows that keys only pass through.
    if (to && to.row !== active) void showRow(to.row, id === null);
  };
  const size = byteSize(files.reduce((sum, file) => sum + file.size, 0));
  const only = files.length === 1 ? files[0] : undefined;
  return (
    <nav
      class="entries"
      aria-label="Tensors in the file"
      style={{ "--list-width": listWidth.value && px(listWidth.value) }}
    >
      <div class="entries-head">
        <h2 title={only?.name}>{only?.name ?? plural(files.length, "file")}</h2>
        <p class="muted">{only ? `${only.format}, ${size}` : size}</p>
        <div class="overview-buttons">
          {overviews.map((name) => (
            <button
              aria-pressed={id === null && overview.value === name}
              onClick={() => showOverview(name)}
            >
              {name}
            </button>
          ))}
          {isLiveLogOnShow() && pendingChanges().size > 0 && (
            <button
              class="quiet"
              title="Files beside the logs, such as checkpoints, have been saved or deleted"
              onClick={() => location.reload()}
            >
              Update the list
            </button>
          )}
        </div>
        <input
          type="search"
          aria-label="Search tensors"
          placeholder="Search name, dtype or shape"
          value={query}
          onInput={(event) => (search.value = event.currentTarget.value)}
          onKeyDown={(event) => event.key === "Enter" && void showFirstMatch().catch(report)}
        />
        <p class="muted entry-count">
          {found?.query && `${whole(total)} of `}
          {plural(count, "tensor")}
          {isFull ? ", which is all that the list holds" : STATE_REMARKS[state]}
        </p>
      </div>
      {total > 0 && (
        <Scroller
          key={found?.query}
          role="listbox"
          aria-label="Tensors"
          extent={{ width: 1, height: total * ROW_HEIGHT }}
          reveal={
            active < 0 ? null : { left: 0, top: active * ROW_HEIGHT, width: 1, height: ROW_HEIGHT }
          }
          onKeyDown={onKeyDown}
        >
          {(port) => <Rows port={port} query={found!.query} total={total} />}
        </Scroller>
      )}
      <Splitter />
    </nav>
  );
}
