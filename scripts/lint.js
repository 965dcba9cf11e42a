// npm run lint [-- [--fix] <file or folder>…]: ESLint, ruff, clang-format and clang-tidy, on all code or on some.
import { execFile, execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { parseArgs, promisify } from 'node:util';
import { quit, root, run, runTool, step } from './lib/shell.js';
import { ensureDependencies, ensureStb, installDebianPackages, linter, toolchain } from './lib/toolchain.js';

const { values, positionals } = parseArgs({ options: { fix: { type: 'boolean' } }, allowPositionals: true });
const listing = ['ls-files', '-z', '--cached', '--others', '--exclude-standard', '--', ...positionals];
const files = execFileSync('git', listing, { cwd: root, encoding: 'utf8' })
  .split('\0')
  .filter((file) => file && existsSync(join(root, file)));
const cpp = files.filter((file) => /\.[ch]pp$/.test(file));
const scripts = files.filter((file) => /\.[mc]?[jt]sx?$/.test(file));
const python = files.filter((file) => file.endsWith('.py'));

/** The compiler's arguments for a file. @param {string} file @param {NodeJS.ProcessEnv} env */
function flagsFor(file, env) {
  const common = ['-std=c++20', '-Iinclude', '-Isrc', '-Wno-psabi'];
  if (file.startsWith('wasm/')) {
    const flags = execFileSync('em++', ['--cflags', '-msimd128', '-fwasm-exceptions'], {
      env,
      encoding: 'utf8',
    });
    return [...common, '-Iwasm', ...flags.trim().split(' ')];
  }
  // Debian's headers come last, after those of the toolchain's own C library.
  const includes = ['/usr/include/stb', '/usr/include/maxflow-3.0', '/usr/include'].flatMap((folder) => [
    '-idirafter',
    folder,
  ]);
  const prefix = String(env.CMAKE_PREFIX_PATH);
  includes.push('-isystem', join(prefix, 'include'));
  if (process.platform === 'linux') includes.push(`--gcc-toolchain=${prefix}`);
  return [...common, ...includes, ...(process.arch === 'x64' ? ['-msse4.2', '-mpopcnt'] : [])];
}

/** @param {string[]} sources @param {NodeJS.ProcessEnv} env */
async function tidy(sources, env) {
  const waiting = sources.entries();
  let failures = 0;
  const work = async () => {
    for (const [index, file] of waiting) {
      console.error(`[${index + 1}/${sources.length}] ${file}`);
      const args = ['--quiet', file, '--', ...flagsFor(file, env)];
      await promisify(execFile)(linter('clang-tidy'), args, { cwd: root, env }).catch((error) => {
        console.error(error.stdout || error.message);
        failures++;
      });
    }
  };
  const jobs = Number(env.CMAKE_BUILD_PARALLEL_LEVEL) || availableParallelism();
  await Promise.all(Array.from({ length: jobs }, work));
  if (failures > 0) quit(`clang-tidy found faults in ${failures} files.`);
}

ensureDependencies();
if (scripts.length > 0) {
  step('ESLint');
  if (values.fix) runTool('prettier', ['--write', '--log-level', 'warn', ...scripts]);
  runTool('eslint', ['--max-warnings', '0', ...(values.fix ? ['--fix'] : []), ...scripts]);
}
if (python.length > 0) {
  const ruff = linter('ruff');
  step('ruff');
  run(ruff, ['format', ...(values.fix ? [] : ['--check']), ...python]);
  run(ruff, ['check', ...(values.fix ? ['--fix'] : []), ...python]);
}
if (cpp.length > 0) {
  const env = toolchain();
  step('clang-format');
  run(linter('clang-format'), [...(values.fix ? ['-i'] : ['--dry-run', '--Werror']), ...cpp], { env });
  ensureStb();
  // The benchmarks compare against this library.
  if (!existsSync('/usr/include/maxflow-3.0')) installDebianPackages('libmaxflow-dev');
  step('clang-tidy');
  await tidy(
    // The peers' drivers need headers that only the benchmarks install.
    cpp.filter((file) => file.endsWith('.cpp') && !file.includes('bench/peers/')),
    env,
  );
}
