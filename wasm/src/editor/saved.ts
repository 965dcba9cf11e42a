// Saved work, as docs/editing.md specifies it. The core reads and writes the steps.
import * as check from '../check.js';
import { type CutWeights, cutWeightChecks } from '../cutout.js';
import { HistocutError } from '../error.js';

/** An editor's whole history, as plain JSON. */
export interface SavedWork {
  format: 'histocut-edit';
  version: 1;
  kind: 'cutout' | 'labels';
  width: number;
  height: number;
  /** The weights that were given to the editor. */
  weights: CutWeights;
  steps: string[];
  position: number;
  checksum: number;
}

/** @internal */
export const savedHeader = { format: 'histocut-edit', version: 1 } as const;

/** @internal The weights among some options, without those that are undefined. */
export function weightsIn(options: object): CutWeights {
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  return Object.fromEntries(given.filter(([name]) => name in cutWeightChecks()));
}

/** @internal Fields that it does not know are the application's own, and are passed over. */
export function savedWork(value: unknown, name: string): SavedWork {
  const given = Object(value) as Record<keyof SavedWork, unknown>;
  if (given.format !== savedHeader.format) {
    check.refuse(name, value, "an object that an editor's save() gave, with format: 'histocut-edit'");
  }
  const field = <T>(key: keyof SavedWork, rule: check.Check<T>) => rule(given[key], `${name}.${key}`);
  const version = field('version', check.integer);
  if (version > savedHeader.version) {
    const message = `${name} has format version ${version}, and this histocut reads only version 1; it needs a newer histocut`;
    throw new HistocutError('invalid-input', message);
  }
  try {
    if (version < 1) check.refuse(`${name}.version`, version, '1');
    return {
      ...savedHeader,
      kind: field('kind', check.oneOf('cutout', 'labels')),
      width: field('width', check.integer),
      height: field('height', check.integer),
      weights: weightsIn(field('weights', check.fields(check.allOptional(cutWeightChecks())))),
      steps: field('steps', check.list(check.string)),
      position: field('position', check.integer),
      checksum: field('checksum', check.unsigned),
    };
  } catch (cause) {
    throw new HistocutError('invalid-input', `the saved work is damaged: ${(cause as Error).message}`, {
      cause,
    });
  }
}
