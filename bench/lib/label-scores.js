// How well one labelling agrees with a true one, when their numbers need not match.
import { sum } from './report.js';

/** `table[true label][found label]` is a count. Both levels are sparse arrays. */
function confusion(truth, found) {
  const table = [];
  truth.forEach((label, i) => {
    const row = (table[label] ??= []);
    row[found[i]] = (row[found[i]] ?? 0) + 1;
  });
  return table;
}

/** How many true regions a found one overlaps by 80% both ways (Hoover et al. 1996). Truth 0 is left out. */
export function correctRegions(truth, regions) {
  const rows = confusion(truth, regions).filter((_, label) => label > 0);
  const sizeOf = (region) => sum(rows.map((row) => row[region] ?? 0));
  const isCorrect = (row) => {
    const size = sum(row);
    return row.some(
      (overlap, region) => region > 0 && overlap >= 0.8 * size && overlap >= 0.8 * sizeOf(region),
    );
  };
  return { correct: rows.filter(isCorrect).length, total: rows.length };
}

/** The share that is wrong under the best one-to-one pairing of labels, with 0 paired to 0. */
export function misclassified(truth, labels) {
  const table = confusion(truth, labels);
  const best = (label, used) => {
    if (label >= table.length) return 0;
    const options = (table[label] ?? []).flatMap((count, found) =>
      used.includes(found) ? [] : [count + best(label + 1, [...used, found])],
    );
    return Math.max(best(label + 1, used), ...options);
  };
  return 1 - ((table[0]?.[0] ?? 0) + best(1, [0])) / truth.length;
}

/** The share of the true planes' pixels that lack the label that most of their plane has. */
export function strayPixels(truth, labels) {
  const rows = confusion(truth, labels).filter((_, label) => label > 0);
  const kept = rows.map((row) => Math.max(0, ...row.filter((_, label) => label > 0)));
  return 1 - sum(kept) / sum(rows.map(sum));
}
