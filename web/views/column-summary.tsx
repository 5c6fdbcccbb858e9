// What a column of the table of records holds, under its heading.
import { useState } from "preact/hooks";
import { Bars } from "../parts/bars.js";
import { percent } from "../parts/scroller.js";
import { pageOf, Pager } from "../parts/small.js";
import { plural, whole } from "../display/words.js";
import type { ColumnSummary } from "../worker/feature-summaries.js";

const PAGE_CLASSES = 100;

function Classes({ classes }: Required<Pick<ColumnSummary, "classes">>) {
  const [page, setPage] = useState(0);
  const { start, end } = pageOf(page, PAGE_CLASSES);
  const most = classes.reduce((most, { count }) => Math.max(most, count), 1);
  const empty = classes.filter(({ count }) => count === 0).length;
  return (
    <>
      <ul class="classes" aria-label="Classes" tabIndex={0}>
        {classes.slice(start, end).map(({ name, count }) => (
          <li title={name} style={{ "--share": percent(count / most) }}>
            <span>{name}</span> <b>{whole(count)}</b>
          </li>
        ))}
      </ul>
      <Pager page={page} size={PAGE_CLASSES} total={classes.length} onTurn={setPage} />
      {empty > 0 && <small class="bad">{plural(empty, "class is", "classes are")} empty</small>}
    </>
  );
}

export function ColumnHead({ missing, bars, text, detail, classes }: ColumnSummary) {
  return (
    <>
      {classes ? (
        <Classes classes={classes} />
      ) : (
        <div title={detail}>
          {bars.length > 0 && <Bars counts={bars} />}
          <small>{text}</small>
        </div>
      )}
      {missing > 0 && <small class="bad">{whole(missing)} missing</small>}
    </>
  );
}
