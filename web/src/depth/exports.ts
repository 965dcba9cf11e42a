import type { PointCloud } from 'histocut/worker';

import { encodePly } from '../../../wasm/src/files/ply';
import { exportButtons } from '../export/buttons';
import { download } from '../export/files';
import { showError } from '../ui/notice';

export interface Format<Result> {
  label: string;
  title: string;
  suffix: string;
  write: (result: Result) => BlobPart | Promise<BlobPart>;
}

export function plyFormat<Result>(
  title: string,
  cloud: (result: Result) => Promise<PointCloud>,
): Format<Result> {
  return {
    label: 'PLY',
    title,
    suffix: 'cloud.ply',
    write: async (result) => encodePly(await cloud(result)),
  };
}

/** Buttons that save what `finished` gives, and are off while that is null. */
export function exportSection<Result extends { name: string }>(
  formats: Format<Result>[],
  finished: () => Result | null,
): HTMLElement {
  async function save({ label, suffix, write }: Format<Result>): Promise<void> {
    const result = finished();
    if (!result) return;
    try {
      download(new Blob([await write(result)], { type: 'application/octet-stream' }), result.name, suffix);
    } catch (error) {
      showError(`The ${label} file could not be written.`, error);
    }
  }
  return exportButtons(
    formats,
    () => finished() !== null,
    (format) => void save(format),
  );
}
