import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import * as direct from 'histocut';
import * as worker from 'histocut/worker';
import { expect } from 'vitest';

export const root = join(import.meta.dirname, '../..');

/** For `describe.each`. */
export const entries = [
  ['histocut', direct],
  ['histocut/worker', worker],
];

/** Expects a HistocutError with this code, and a message that matches. */
export async function expectRefusal(promise, code, message) {
  const error = await promise.then(
    () => 'no error',
    (reason) => reason,
  );
  expect(error).toBeInstanceOf(direct.HistocutError);
  expect({ code: error.code, message: error.message }).toEqual({
    code,
    message: expect.stringMatching(message),
  });
}

/** The number of places where two arrays differ. `toEqual` is slow on large ones, and floods the report. */
export function differences(a, b) {
  let count = Math.abs(a.length - b.length);
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) count++;
  return count;
}

/** Runs a module in a new Node process, which must end by itself, and gives what it printed. */
export async function runInNode(source, flags = []) {
  const args = [...flags, '--input-type=module', '--eval', source];
  return (await promisify(execFile)(process.execPath, args, { cwd: root, timeout: 170_000 })).stdout;
}
