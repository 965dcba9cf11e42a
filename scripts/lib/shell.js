import { spawnSync } from 'node:child_process';
import { accessSync, constants } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';

export const root = resolve(import.meta.dirname, '../..');

/** @param {string} title */
export function step(title) {
  console.error(`\n▸ ${title}`);
}

/** @param {string} message @returns {never} */
export function quit(message) {
  console.error(`\n${message}`);
  process.exit(1);
}

/**
 * Runs a program in the checkout, and ends this process if it fails. Its output goes to standard error, which
 * leaves standard output to results, such as those of `npm pack --json`.
 * @param {string} program @param {string[]} args @param {import('node:child_process').SpawnSyncOptions} [options]
 */
export function run(program, args, options) {
  const { status, error } = spawnSync(program, args, { cwd: root, stdio: [0, 2, 2], ...options });
  if (status !== 0) quit(`${[program, ...args].join(' ')} failed${error ? `: ${error.message}` : ''}`);
}

/** Runs a program that an npm dependency provides. @param {string} name @param {string[]} args */
export function runTool(name, args) {
  run(join(root, 'node_modules/.bin', name), args, { stdio: 'inherit' });
}

/** The full path of the first of these programs that is on PATH. @param {string[]} programs */
export function which(...programs) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return programs.flatMap((program) => folders.map((folder) => join(folder, program))).find(isExecutable);
}

/** @param {string} path */
function isExecutable(path) {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}
