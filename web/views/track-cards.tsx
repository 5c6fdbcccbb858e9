// A histogram, an image or a text of one run, over its steps.
import type { ComponentChildren } from "preact";
import { useCallback, useState } from "preact/hooks";
import uPlot from "uplot";
import { frameOptions, type Palette, Plot, type PlotOptions, plottable } from "../parts/plot.js";
import { Replaced } from "../parts/replaced.js";
import { Alert, BlobImage, Name, Pixels } from "../parts/small.js";
import { plural, visible } from "../display/words.js";
import { engine } from "../state/engine.js";
import { useAnswer } from "../state/hooks.js";
import { repeats } from "../state/runs.js";
import { opened, show, targetOf } from "../state/session.js";
import type { Picture } from "../worker/images.js";
import type { Ridges } from "../worker/run-plots.js";
import type { Track, TrackKind } from "../worker/runs.js";

export interface TrackProps {
  track: Track;
  colour: string;
  /** It changes when more entries are listed. */
  version: number;
}

/** The tallest ridge takes this share of the plot's height. */
const RIDGE_SHARE = 0.35;

function Card({
  track,
  colour,
  id,
  children,
}: Omit<TrackProps, "version"> & { id: number | undefined; children: ComponentChildren }) {
  const tag = visible(track.tag);
  return (
    <section class="card" aria-label={`${tag} in ${track.run}`}>
      <header>
        <h2 title={tag}>
          <Name text={tag} />
        </h2>
        <span class="card-run muted">
          <span class="swatch" style={{ background: colour }} />
          <Name text={track.run} />
        </span>
        <button
          class="chip"
          title="Show this step's tensor"
          disabled={id === undefined}
          onClick={() => void show(targetOf(id!))}
        >
          Open
        </button>
      </header>
      {children}
    </section>
  );
}

/** The steps run down the plot, so that each ridge stands in front of the earlier ones. */
function ridgePlot(
  { low, high, ridges }: Ridges,
  colour: string,
  palette: Palette,
  onHover: (ridge: number | null) => void,
) {
  const { place, label } = plottable([low, high]);
  const [first, last] = [ridges[0]!.step, ridges.at(-1)!.step];
  const rise = first < last ? ((last - first) * RIDGE_SHARE) / (1 - RIDGE_SHARE) : 1;
  const tallest = Math.max(...ridges.flatMap(({ counts }) => counts)) || 1;
  const draw = (plot: uPlot): void => {
    const { ctx, bbox } = plot;
    ctx.save();
    Object.assign(ctx, { lineWidth: uPlot.pxRatio, lineJoin: "round", strokeStyle: colour });
    ridges.forEach(({ step, counts }, i) => {
      const heightAt = (count: number): number =>
        plot.valToPos(step - (rise * count) / tallest, "y", true);
      ctx.beginPath();
      ctx.moveTo(bbox.left, heightAt(0));
      counts.forEach((count, bin) =>
        ctx.lineTo(bbox.left + (bbox.width * (bin + 0.5)) / counts.length, heightAt(count)),
      );
      ctx.lineTo(bbox.left + bbox.width, heightAt(0));
      // The ridge hides those behind it, and is tinted more strongly the later it is.
      ctx.fillStyle = palette.surface;
      ctx.fill();
      ctx.fillStyle = colour;
      ctx.globalAlpha = 0.1 + (0.4 * (i + 1)) / ridges.length;
      ctx.fill();
      ctx.globalAlpha = 1;
      ctx.stroke();
    });
    ctx.restore();
  };
  const ridgeUnder = (plot: uPlot): number | null => {
    if (plot.cursor.top! < 0) return null;
    const at = plot.posToVal(plot.cursor.top!, "y");
    const distances = ridges.map(({ step }) => Math.abs(step - at));
    return distances.indexOf(Math.min(...distances));
  };
  const options: PlotOptions = {
    ...frameOptions(
      palette,
      undefined,
      (tick) => (tick >= first && Number.isInteger(tick) ? String(tick) : ""),
      label,
    ),
    scales: { x: { time: false }, y: { dir: -1, range: [first - rise, last] } },
    cursor: { x: false, points: { show: false }, drag: { x: false } },
    series: [{}, { paths: () => null, points: { show: false } }],
    hooks: { draw: [draw], setCursor: [(plot) => onHover(ridgeUnder(plot))] },
  };
  return {
    options,
    data: [
      [place(low), place(high)],
      [first, last],
    ] as uPlot.AlignedData,
  };
}

export function HistogramCard({ track, colour, version }: TrackProps) {
  const { value, error } = useAnswer(
    () => engine.ridgesOf(opened.value, track, repeats()),
    [version, repeats()],
  );
  const [hovered, setHovered] = useState<number | null>(null);
  const build = useCallback(
    (palette: Palette) => ridgePlot(value!, colour, palette, setHovered),
    [value, colour],
  );
  const ridge = value?.ridges.at(hovered ?? -1);
  return (
    <Card track={track} colour={colour} id={ridge?.id}>
      <Alert>{error}</Alert>
      <div class="card-plot ridges" onClick={() => ridge && void show(targetOf(ridge.id))}>
        {value && (
          <Plot
            class="curves"
            label={`Histograms at ${plural(value.ridges.length, "step")}`}
            build={build}
          />
        )}
      </div>
      <p class="muted">{ridge && `Step ${ridge.step}`}</p>
      <Replaced count={value?.replaced} />
    </Card>
  );
}

interface SteppedProps<Content> extends TrackProps {
  kind: TrackKind;
  read: (opening: number, id: number) => Promise<Content>;
  draw: (content: Content | undefined, step: number | undefined) => ComponentChildren;
}

/** A card that shows one step at a time. */
function SteppedCard<Content>({ track, colour, version, kind, read, draw }: SteppedProps<Content>) {
  const { value: { points: steps = [], replaced } = {} } = useAnswer(
    () => engine.stepsOfTrack(opened.value, kind, track, repeats()),
    [version, repeats()],
  );
  // The slider stays at the last step of a growing log until it is moved away from it.
  const [moved, setMoved] = useState<number | null>(null);
  const at = Math.min(moved ?? Infinity, steps.length - 1);
  const { id, step } = steps[at] ?? {};
  const { value: content, error } = useAnswer(
    () => (id === undefined ? undefined : read(opened.value, id)),
    [id],
  );
  return (
    <Card track={track} colour={colour} id={id}>
      <Alert>{error}</Alert>
      {draw(content, step)}
      <label class="step-slider">
        <span>Step {step}</span>
        <input
          type="range"
          max={steps.length - 1}
          value={at}
          disabled={steps.length < 2}
          onInput={({ currentTarget: { valueAsNumber } }) =>
            setMoved(valueAsNumber < steps.length - 1 ? valueAsNumber : null)
          }
        />
      </label>
      <Replaced count={replaced} />
    </Card>
  );
}

export function ImageCard(props: TrackProps) {
  const draw = (images: Picture[] = [], step?: number) => (
    <div class="card-images">
      {images.map(({ blob, mask }) =>
        mask ? (
          <Pixels image={mask.image} />
        ) : (
          <BlobImage blob={blob} alt={`${visible(props.track.tag)} at step ${step}`} />
        ),
      )}
    </div>
  );
  return <SteppedCard {...props} kind="images" read={engine.loggedImages} draw={draw} />;
}

/** TensorBoard renders Markdown here. A file's text stays text in this page. */
export function TextCard(props: TrackProps) {
  const draw = ({ rows, isCut } = { rows: [] as string[][], isCut: false }) => (
    <div class="card-text" role="group" aria-label="Text" tabIndex={0}>
      <table>
        <tbody>
          {rows.map((cells) => (
            <tr>
              {cells.map((text) => (
                <td>{text}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {isCut && <p class="muted">This is only the beginning. Open shows all of it.</p>}
    </div>
  );
  return <SteppedCard {...props} kind="texts" read={engine.loggedText} draw={draw} />;
}
