import type { Box, FinishedImage } from 'histocut/worker';

/** An image that is ready to draw, and the box of the photo that it covers. */
export interface Picture extends Box {
  /** At full size and then halved again and again, so that no zoom has far to shrink it. */
  levels: [ImageBitmap, ...ImageBitmap[]];
}

const smallestLevel = 256;

export async function pictureOf(image: FinishedImage): Promise<Picture> {
  let level = await createImageBitmap(image);
  const levels: Picture['levels'] = [level];
  while (Math.max(level.width, level.height) > smallestLevel) {
    level = await createImageBitmap(level, {
      resizeWidth: Math.ceil(level.width / 2),
      resizeHeight: Math.ceil(level.height / 2),
    });
    levels.push(level);
  }
  return { x: image.x ?? 0, y: image.y ?? 0, width: image.width, height: image.height, levels };
}

/** The smallest level that is at least `width` wide. */
export function levelFor({ levels }: Picture, width: number): ImageBitmap {
  return levels.findLast((level) => level.width >= width) ?? levels[0];
}

export function release(picture: Picture | null | undefined): void {
  for (const level of picture?.levels ?? []) level.close();
}
