// A log folder: what its runs have logged, side by side.
import type { ComponentChildren } from "preact";
import { Alert, pageOf, Pager } from "../parts/small.js";
import { Tabs } from "../parts/tabs.js";
import { clamp } from "../display/geometry.js";
import { plural } from "../display/words.js";
import { engine } from "../state/engine.js";
import { pageOption, useAnswer } from "../state/hooks.js";
import { isFollowing } from "../state/live.js";
import { areChosenRunsGone, repeats, type RunStyle, shownRuns, stylesOf } from "../state/runs.js";
import {
  chooseTab,
  filesOf,
  listing,
  opened,
  option,
  search,
  setOptions,
} from "../state/session.js";
import { RunTree } from "../views/run-tree.js";
import { ScalarCard } from "../views/scalar-card.js";
import { HistogramCard, ImageCard, TextCard } from "../views/track-cards.js";
import { Trials } from "../views/trials.js";

const PAGE_CARDS = 12;
const MAX_SMOOTHING = 0.99;

/** The list's search narrows the cards too, by their tags. */
function Cards<Item>({
  items,
  tagOf,
  draw,
  children,
}: {
  items: Item[];
  tagOf: (item: Item) => string;
  draw: (item: Item) => ComponentChildren;
  children?: ComponentChildren;
}) {
  const words = search.value.toLowerCase().match(/\S+/g) ?? [];
  const kept = items.filter((item) =>
    words.every((word) => tagOf(item).toLowerCase().includes(word)),
  );
  const paging = pageOption("page", PAGE_CARDS, kept.length);
  const { start, end } = pageOf(paging.page, PAGE_CARDS);
  return (
    <>
      <div class="controls">
        {children}
        {repeats() === "keep" && (
          <label>
            <input type="checkbox" checked onChange={() => setOptions({ repeats: "" })} />
            Keep replaced points
          </label>
        )}
        <Pager {...paging} />
      </div>
      {kept.length === 0 && <p class="muted">No tag matches the search and the chosen runs.</p>}
      <div class="cards">{kept.slice(start, end).map(draw)}</div>
    </>
  );
}

function Scalars({
  tags,
  styles,
  version,
}: {
  tags: string[];
  styles: Map<string, RunStyle>;
  version: number;
}) {
  const smoothing = clamp(Number(option("smoothing")) || 0, 0, MAX_SMOOTHING);
  const isLogarithmic = option("scale") === "log";
  return (
    <Cards
      items={tags}
      tagOf={String}
      draw={(tag) => (
        <ScalarCard key={tag} {...{ tag, styles, smoothing, isLogarithmic, version }} />
      )}
    >
      <label class="slider">
        Smoothing
        <input
          type="range"
          max={MAX_SMOOTHING}
          step={0.01}
          value={smoothing}
          onInput={(event) => setOptions({ smoothing: event.currentTarget.value })}
        />
        <span class="muted">{smoothing.toFixed(2)}</span>
      </label>
      <label>
        <input
          type="checkbox"
          checked={isLogarithmic}
          onChange={() => setOptions({ scale: isLogarithmic ? "" : "log" })}
        />
        Log scale
      </label>
    </Cards>
  );
}

export function RunsPage() {
  const { count, state } = listing.value!;
  const logs = filesOf("Runs");
  const size = logs.reduce((sum, log) => sum + log.size, 0);
  const { value: about, error } = useAnswer(
    () => engine.describeRuns(opened.value, repeats()),
    [size],
  );
  // A long listing would otherwise redraw the cards at each of its reports.
  const listed = state === "listing" ? Math.floor(Math.log2(count)) : count;
  const { value: tracks } = useAnswer(() => engine.tracksOf(opened.value), [listed, state]);
  if (!about || !tracks)
    return (
      <main class="overview">
        {error ? <Alert>{error}</Alert> : <p class="muted">Reading the runs…</p>}
      </main>
    );

  const styles = stylesOf(
    about.runs,
    about.trials.map(({ run }) => run),
  );
  const shown = shownRuns(about.runs);
  const shownStyles = new Map([...styles].filter(([run]) => shown.has(run)));
  const trackCards = (kind: keyof typeof tracks, Card: typeof ImageCard) => (
    <Cards
      key={kind}
      items={tracks[kind].filter(({ run }) => shown.has(run))}
      tagOf={({ tag }) => tag}
      draw={(track) => (
        <Card
          key={`${track.run}\n${track.tag}`}
          track={track}
          colour={styles.get(track.run)?.colour ?? "gray"}
          version={listed}
        />
      )}
    />
  );
  const panels: [name: string, count: number, panel: ComponentChildren][] = [
    [
      "Scalars",
      about.tags.length,
      <Scalars tags={about.tags} styles={shownStyles} version={size} />,
    ],
    ["Histograms", tracks.histograms.length, trackCards("histograms", HistogramCard)],
    ["Images", tracks.images.length, trackCards("images", ImageCard)],
    ["Text", tracks.texts.length, trackCards("texts", TextCard)],
    ["Hyperparameters", about.trials.length, <Trials trials={about.trials} styles={styles} />],
  ];
  const offered = panels.filter(([, count]) => count > 0);
  const [tab, , panel] = offered.find(([name]) => name === option("tab")) ?? offered[0] ?? [];
  return (
    <main class="whole">
      <div class="whole-head">
        <h1>
          {plural(about.runs.length, "run")}{" "}
          {isFollowing.value && <span class="live">Following</span>}
        </h1>
        {about.runs.length > 1 && <RunTree styles={styles} shown={shown} />}
        {areChosenRunsGone(about.runs) && (
          <p class="muted" role="status">
            The runs that were chosen are gone, so all runs are shown.
          </p>
        )}
      </div>
      {tab ? (
        <Tabs
          label="Kinds of summary"
          names={offered.map(([name]) => name)}
          chosen={tab}
          onChoose={chooseTab}
        >
          {panel}
        </Tabs>
      ) : (
        <p class="view muted">
          No scalars, histograms, images, texts or hyperparameters have been logged. Any other
          tensors are in the list.
        </p>
      )}
    </main>
  );
}
