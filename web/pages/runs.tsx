// A log folder: what its runs have logged, side by side.
import { signal } from "@preact/signals";
import { schemeTableau10 } from "d3-scale-chromatic";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Alert, pageOf, Pager } from "../parts/small.js";
import { Tabs } from "../parts/tabs.js";
import { clamp } from "../shared/geometry.js";
import { plural } from "../shared/words.js";
import { engine } from "../state/engine.js";
import { useAnswer } from "../state/hooks.js";
import { isFollowing } from "../state/live.js";
import { filesOf, listing, opened, option, search, setOptions } from "../state/session.js";
import { ScalarCard } from "../views/scalar-card.js";
import { HistogramCard, ImageCard } from "../views/track-cards.js";
import { Trials } from "../views/trials.js";

const PAGE_CARDS = 12;
const MAX_SMOOTHING = 0.99;

/** The runs that the user has switched off, in the input that they did so in. */
const hidden = signal({ opening: 0, runs: new Set<string>() });

function RunSwitches({ colours, shown }: Record<"colours" | "shown", Map<string, string>>) {
  const runs = [...colours.keys()];
  const hide = (isHidden: (run: string) => boolean): void => {
    hidden.value = { opening: opened.value, runs: new Set(runs.filter(isHidden)) };
  };
  return (
    <div class="run-switches" role="group" aria-label="Runs">
      {runs.map((run) => (
        <label key={run}>
          <input
            type="checkbox"
            style={{ accentColor: colours.get(run) }}
            checked={shown.has(run)}
            onChange={() => hide((other) => (other === run ? shown.has(run) : !shown.has(other)))}
          />
          {run}
        </label>
      ))}
      {runs.length > 3 && (
        <button class="chip" onClick={() => hide(() => shown.size > 0)}>
          {shown.size > 0 ? "None" : "All"}
        </button>
      )}
    </div>
  );
}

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
  const [wanted, setPage] = useState(0);
  const page = clamp(wanted, 0, Math.ceil(kept.length / PAGE_CARDS) - 1);
  const { start, end } = pageOf(page, PAGE_CARDS);
  return (
    <>
      <div class="controls">
        {children}
        <Pager page={page} size={PAGE_CARDS} total={kept.length} onTurn={setPage} />
      </div>
      {kept.length === 0 && <p class="muted">No tag matches the search and the chosen runs.</p>}
      <div class="cards">{kept.slice(start, end).map(draw)}</div>
    </>
  );
}

function Scalars({
  tags,
  colours,
  version,
}: {
  tags: string[];
  colours: Map<string, string>;
  version: number;
}) {
  const smoothing = clamp(Number(option("smoothing")) || 0, 0, MAX_SMOOTHING);
  const isLogarithmic = option("scale") === "log";
  return (
    <Cards
      items={tags}
      tagOf={String}
      draw={(tag) => (
        <ScalarCard key={tag} {...{ tag, colours, smoothing, isLogarithmic, version }} />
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
      <label title="Values that are not positive are left out">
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
  const { value: about, error } = useAnswer(() => engine.describeRuns(opened.value), [size]);
  // A long listing would otherwise redraw the cards at each of its reports.
  const listed = state === "listing" ? Math.floor(Math.log2(count)) : count;
  const { value: tracks } = useAnswer(() => engine.tracksOf(opened.value), [listed, state]);
  if (!about || !tracks)
    return (
      <main class="overview">
        {error ? <Alert>{error}</Alert> : <p class="muted">Reading the runs…</p>}
      </main>
    );

  const colours = new Map(
    about.runs.map((run, i) => [run, schemeTableau10[i % schemeTableau10.length]!]),
  );
  const isShown = (run: string): boolean =>
    hidden.value.opening !== opened.value || !hidden.value.runs.has(run);
  const shown = new Map([...colours].filter(([run]) => isShown(run)));
  const trackCards = (kind: keyof typeof tracks, Card: typeof ImageCard) => (
    <Cards
      key={kind}
      items={tracks[kind].filter(({ run }) => isShown(run))}
      tagOf={({ tag }) => tag}
      draw={(track) => (
        <Card
          key={`${track.run}\n${track.tag}`}
          track={track}
          colour={colours.get(track.run) ?? "gray"}
          version={listed}
        />
      )}
    />
  );
  const panels: [name: string, count: number, panel: ComponentChildren][] = [
    ["Scalars", about.tags.length, <Scalars tags={about.tags} colours={shown} version={size} />],
    ["Histograms", tracks.histograms.length, trackCards("histograms", HistogramCard)],
    ["Images", tracks.images.length, trackCards("images", ImageCard)],
    [
      "Hyperparameters",
      about.trials.length,
      <Trials trials={about.trials.filter(({ run }) => isShown(run))} colours={colours} />,
    ],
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
        {about.runs.length > 1 && <RunSwitches colours={colours} shown={shown} />}
      </div>
      {tab ? (
        <Tabs
          label="Kinds of summary"
          names={offered.map(([name]) => name)}
          chosen={tab}
          onChoose={(tab) => setOptions({ tab })}
        >
          {panel}
        </Tabs>
      ) : (
        <p class="view muted">
          No scalars, histograms, images or hyperparameters have been logged. Any other tensors are
          in the list.
        </p>
      )}
    </main>
  );
}
