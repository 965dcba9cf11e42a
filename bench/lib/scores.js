// Scores of a mask against a truth of 0 (background), 255 (object) and 128 (not scored).

export function compare(mask, truth) {
  let both = 0;
  let wrong = 0;
  for (let i = 0; i < truth.length; i++) {
    if (truth[i] === 128) continue;
    if (mask[i] && truth[i]) both++;
    else if (mask[i] || truth[i]) wrong++;
  }
  return { wrong, iou: both / (both + wrong) };
}

/** Wrong pixels over the box's area, in percent. */
export const boxError = (mask, { truth, box }) =>
  (100 * compare(mask, truth).wrong) / (box.width * box.height);
