import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { quit, root, run } from './shell.js';
import { ensureStb, toolchain, wasmToolchain } from './toolchain.js';

/** @type {Record<string, string[]>} Each wasm module's features, which are files in wasm/bindings. */
export const modules = JSON.parse(readFileSync(join(root, 'wasm/modules.json'), 'utf8'));

/** The module of each feature. */
export const moduleOf = Object.fromEntries(
  Object.entries(modules).flatMap(([name, features]) => features.map((feature) => [feature, name])),
);

/**
 * @typedef {object} BuildTree
 * @property {string} folder
 * @property {NodeJS.ProcessEnv} env
 * @property {(...targets: string[]) => void} build Builds these targets, or all.
 */

/**
 * @param {string} name @param {NodeJS.ProcessEnv} env @param {string[]} command @returns {BuildTree}
 */
function configure(name, env, [program, ...args]) {
  const folder = join(root, 'build', name);
  const cmake = (/** @type {string[]} */ ...more) =>
    spawnSync(program, [...args, ...more, '-S', root, '-B', folder, '-G', 'Ninja'], { env });
  // A cache from another path or toolchain makes CMake fail.
  const first = cmake();
  const { status, output } = first.status === 0 ? first : cmake('--fresh');
  if (status !== 0) quit(`CMake could not configure ${folder}\n${output?.join('') ?? ''}`);
  const jobs = env.CMAKE_BUILD_PARALLEL_LEVEL ?? String(availableParallelism());
  return {
    folder,
    env,
    build: (...targets) => run('ninja', ['-C', folder, '-j', jobs, ...targets], { env }),
  };
}

/** The two builds of the wasm, by the ending of their files' names: with one thread, and with shared memory. */
export const wasmBuilds = /** @type {const} */ (['', '-threads']);

/** Configures build/wasm or build/wasm-threads. @param {(typeof wasmBuilds)[number]} suffix */
export function wasmTree(suffix) {
  const threads = `-DHISTOCUT_SHARED_MEMORY=${suffix ? 'ON' : 'OFF'}`;
  const profile = `-DHISTOCUT_PROFILE=${process.env.HISTOCUT_PROFILE ? 'ON' : 'OFF'}`;
  return configure(`wasm${suffix}`, wasmToolchain(), ['emcmake', 'cmake', profile, threads]);
}

/** Configures build/`name` for this machine. @param {string} name @param {string[]} options For CMake. */
export function nativeTree(name, ...options) {
  ensureStb();
  return configure(name, toolchain('c++', 'cmake', 'ninja'), ['cmake', ...options]);
}
