import { type Box, type Bytes, type Mask, matte } from 'histocut/worker';

import { grow, intersection, type Size, whole } from '../../canvas/geometry';
import type { Control } from '../../ui/jobs';

/** A tile is solved quickly enough for a new stroke to wait for it, which spares the worker a restart. */
const tileSize = 768;
/** Wider than the band that `matte` opens in a tile. */
const margin = 48;
/** Up to this many pixels a photo is one tile, and its preview is exactly what is exported. */
const maxUntiledPixels = 1_500_000;

export function isTiled({ width, height }: Size): boolean {
  return width * height > maxUntiledPixels;
}

interface Tile {
  area: Box;
  /** The area with the surroundings that affect it. */
  context: Box;
}

function tilesOf(image: Size): Tile[] {
  if (!isTiled(image)) return [{ area: whole(image), context: whole(image) }];
  const tiles = [];
  for (let y = 0; y < image.height; y += tileSize) {
    for (let x = 0; x < image.width; x += tileSize) {
      const area = {
        x,
        y,
        width: Math.min(tileSize, image.width - x),
        height: Math.min(tileSize, image.height - y),
      };
      tiles.push({ area, context: intersection(grow(area, margin), whole(image)) ?? area });
    }
  }
  return tiles;
}

/** The rows of `area`, as views into an image `width` pixels wide. */
function rowsOf(data: Bytes, width: number, area: Box, channels: number): Bytes[] {
  return Array.from({ length: area.height }, (_, row) => {
    const start = ((area.y + row) * width + area.x) * channels;
    return data.subarray(start, start + area.width * channels);
  });
}

function crop(data: Bytes, width: number, area: Box, channels: number): Uint8Array {
  const part = new Uint8Array(area.width * area.height * channels);
  rowsOf(data, width, area, channels).forEach((row, y) => part.set(row, y * row.length));
  return part;
}

/** The matte that is shown while editing. After a stroke only the tiles near the change are solved again. */
export class SoftEdges {
  readonly #image: ImageData;
  readonly #tiles: Tile[];
  readonly #stale: Set<Tile>;
  #rgba: Uint8ClampedArray | undefined;

  constructor(image: ImageData) {
    this.#image = image;
    this.#tiles = tilesOf(image);
    this.#stale = new Set(this.#tiles);
  }

  /** The matte as RGBA, if it is up to date. */
  get current(): Uint8ClampedArray | undefined {
    return this.#stale.size > 0 ? undefined : this.#rgba;
  }

  invalidate(changed: Box = whole(this.#image)): void {
    for (const tile of this.#tiles) if (intersection(tile.context, changed)) this.#stale.add(tile);
  }

  /** The mask must not change meanwhile. */
  async refresh({ mask }: Mask, { signal, onProgress }: Control): Promise<void> {
    const count = this.#stale.size;
    for (const tile of this.#stale) {
      await this.#solve(tile, mask);
      this.#stale.delete(tile);
      signal.throwIfAborted();
      onProgress(1 - this.#stale.size / count);
    }
  }

  async #solve({ area, context }: Tile, mask: Bytes): Promise<void> {
    const { data, width } = this.#image;
    const size = { width: context.width, height: context.height };
    const { image } = await matte(
      { data: crop(data, width, context, 4), ...size },
      { mask: { mask: crop(mask, width, context, 1), ...size } },
    );
    const rgba = (this.#rgba ??= new Uint8ClampedArray(data.length));
    const inner = { ...area, x: area.x - context.x, y: area.y - context.y };
    rowsOf(image.data, image.width, inner, 4).forEach((row, y) =>
      rgba.set(row, ((area.y + y) * width + area.x) * 4),
    );
  }
}
