// Numbers drawn as images, and strings that hold encoded ones.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { percent, px } from "../parts/scroller.js";
import { Alert, BlobImage, pageOf, Pager, Pixels } from "../parts/small.js";
import { type Pointed, Tooltip } from "../parts/tooltip.js";
import { clamp, indexAt, positionOf, sequence } from "../display/geometry.js";
import { countTiles, MAX_MASK_LEVEL, tileAxes, tileOrigin } from "../display/layouts.js";
import type { Contents, ViewProps } from "../display/types.js";
import { byteSize, figure, shapeText } from "../display/words.js";
import { engine } from "../state/engine.js";
import { type Size, useAnswer, useSize } from "../state/hooks.js";
import { goTo, imageLayout, reveals, selection } from "../state/selection.js";
import type { Picture } from "../worker/images.js";

const MAX_TILES = 128;
const MAX_PAGE_PIXELS = 1 << 21;
const PICTURES_PER_PAGE = 48;
/** The gap between tiles, and the height of a caption. */
const GAP = 12;
const CAPTION = 20;
const MIN_TILE = 56;
const MAX_PIXEL = 40;

/** The usual range of pixels if the values lie in one, and otherwise their own. */
function levelsOf({ dtype, stats }: Contents, stretch: boolean): [black: number, white: number] {
  const { min, max, base } = stats!;
  if (!stretch && min >= 0 && base === 0n) {
    if (max <= 1) return [0, 1];
    if (dtype === "uint8") return [0, max <= MAX_MASK_LEVEL ? max : 255];
    if (max <= 255 && max > 127) return [0, 255];
  }
  if (min < max) return [min, max];
  return min ? [Math.min(0, min), Math.max(0, min)] : [0, 1];
}

/** The largest tiles that all fit the room, but none too small to see. */
function tileSize(count: number, image: Size, room: Size): Size {
  const fits = sequence(1, count + 1).map((columns) =>
    Math.min(
      (room.width / columns - GAP) / image.width,
      (room.height / Math.ceil(count / columns) - GAP - CAPTION) / image.height,
    ),
  );
  const least = MIN_TILE / Math.max(image.width, image.height);
  const scale = Math.min(Math.max(least, ...fits), MAX_PIXEL);
  const even = scale > 3 ? Math.floor(scale) : scale;
  return { width: Math.max(2, image.width * even), height: Math.max(2, image.height * even) };
}

export function ImagesView({ subject: { target }, contents }: ViewProps) {
  const { shape, layouts } = contents;
  const [stretch, setStretch] = useState(false);
  const [page, setPage] = useState(0);
  const [pointed, setPointed] = useState<Pointed | null>(null);
  const box = useRef<HTMLDivElement>(null);
  const room = useSize(box);
  const revealsBefore = useRef(reveals.value).current;
  const layout = imageLayout.value!;
  const choice = layouts.findIndex(({ label }) => label === layout.label);
  const total = countTiles(shape, layout);
  const pageSize = clamp(
    Math.floor(MAX_PAGE_PIXELS / (shape[layout.height]! * shape[layout.width]!)),
    1,
    MAX_TILES,
  );
  const levels = levelsOf(contents, stretch);
  const { cursor } = selection.value;
  const axes = tileAxes(shape, layout);
  const cursorTile = positionOf(
    axes.map((axis) => cursor[axis]!),
    axes.map((axis) => shape[axis]!),
  );
  useLayoutEffect(
    () => setPage(Math.floor(cursorTile / pageSize)),
    [cursorTile, choice, reveals.value],
  );
  const tiles = pageOf(Math.min(page, Math.ceil(total / pageSize) - 1), pageSize, total);
  const { value: sheet, error } = useAnswer(
    async () => ({
      choice,
      first: tiles.start,
      images: await engine.tiles(target, layout, tiles, levels),
    }),
    [choice, tiles, levels],
  );
  useLayoutEffect(() => {
    box.current!.querySelector(".cursor")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [sheet, reveals.value]);

  const drawTile = (image: ImageData, tile: number, size: Size) => {
    const origin = tileOrigin(shape, layout, tile);
    const indexesUnder = (event: MouseEvent): number[][] => {
      const { left, top } = (event.currentTarget as Element).getBoundingClientRect();
      const along = (axis: number, fraction: number): number =>
        clamp(Math.floor(fraction * shape[axis]!), 0, shape[axis]! - 1);
      const pixel = origin
        .with(layout.height, along(layout.height, (event.clientY - top) / size.height))
        .with(layout.width, along(layout.width, (event.clientX - left) / size.width));
      const { channels } = layout;
      return channels === null
        ? [pixel]
        : sequence(0, shape[channels]!).map((z) => pixel.with(channels, z));
    };
    const caption = axes.map((axis) => origin[axis]).join(", ");
    const share = (cells: number, axis: number): string => percent(cells / shape[axis]!);
    return (
      <figure key={tile}>
        <div
          class={image.width > size.width ? "tile reduced" : "tile"}
          role="img"
          aria-label={`Image ${caption}`}
          style={{ width: px(size.width), height: px(size.height) }}
          onClick={(event) => goTo(indexesUnder(event)[0]!)}
          onPointerMove={(event) =>
            setPointed({ indexes: indexesUnder(event), x: event.clientX, y: event.clientY })
          }
          onPointerLeave={() => setPointed(null)}
        >
          <Pixels image={image} />
          {tile === cursorTile && (cursor.some(Boolean) || reveals.value > revealsBefore) && (
            <span
              class="cursor"
              style={{
                left: share(cursor[layout.width]! + 0.5, layout.width),
                top: share(cursor[layout.height]! + 0.5, layout.height),
                width: share(1, layout.width),
                height: share(1, layout.height),
              }}
            />
          )}
        </div>
        {total > 1 && <figcaption>{caption}</figcaption>}
      </figure>
    );
  };
  const images = sheet?.choice === choice ? sheet.images : [];
  const size = images[0] && tileSize(images.length, images[0], room);
  return (
    <>
      <div class="controls">
        {layouts.length > 1 && (
          <label>
            Read as
            <select
              value={choice}
              onChange={(event) =>
                (imageLayout.value = layouts[event.currentTarget.selectedIndex]!)
              }
            >
              {layouts.map(({ label }, i) => (
                <option value={i}>{label}</option>
              ))}
            </select>
          </label>
        )}
        {String(levelsOf(contents, true)) !== String(levelsOf(contents, false)) && (
          <label>
            <input type="checkbox" checked={stretch} onChange={() => setStretch(!stretch)} />
            Stretch contrast
          </label>
        )}
        <span class="muted">
          Black is {figure(levels[0], contents.stats!, 3)}, white is{" "}
          {figure(levels[1], contents.stats!, 3)}
        </span>
        <Pager page={page} size={pageSize} total={total} onTurn={setPage} />
      </div>
      <Alert>{error}</Alert>
      <div ref={box} class="sheet" role="group" aria-label="Images" tabIndex={0}>
        {images.map((image, i) => drawTile(image, sheet!.first + i, size!))}
      </div>
      {pointed && <Tooltip at={pointed} shape={shape} layer={{ target }} />}
    </>
  );
}

function Preview({
  picture: { blob, position, mask },
  shape,
}: {
  picture: Picture;
  shape: number[];
}) {
  const [remark, setRemark] = useState(
    mask ? `${mask.image.width} × ${mask.image.height}, white is ${mask.white}` : "",
  );
  const index = indexAt(position, shape);
  return (
    <figure class="preview" onClick={() => goTo(index)}>
      {mask ? (
        <Pixels image={mask.image} />
      ) : (
        <BlobImage
          blob={blob}
          alt={`The image in element ${shapeText(index)}`}
          onDecoded={(size) =>
            setRemark(size ? `${size.width} × ${size.height}` : "that cannot be decoded")
          }
        />
      )}
      <figcaption>
        {shapeText(index)} {blob.type.replace("image/", "").toUpperCase()} {remark},{" "}
        {byteSize(blob.size)}
      </figcaption>
    </figure>
  );
}

export function PicturesView({ subject: { target }, contents: { shape } }: ViewProps) {
  const [page, setPage] = useState(0);
  const { value } = useAnswer(
    () => engine.pictures(target, pageOf(page, PICTURES_PER_PAGE)),
    [page],
  );
  return (
    <>
      <Pager page={page} size={PICTURES_PER_PAGE} total={value?.total ?? 0} onTurn={setPage} />
      <div class="sheet" role="group" aria-label="Pictures" tabIndex={0}>
        {value?.page.map((picture) => (
          <Preview key={picture.position} picture={picture} shape={shape} />
        ))}
      </div>
    </>
  );
}
