// npm test                                   every stage but `hosts` and `fuzz`, which are slow
// npm test -- <stage> [its runner's arguments…]   such as `native '[flow]'` or `package editor`
import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { nativeTree } from './lib/cmake.js';
import { buildPackage } from './lib/package.js';
import { quit, root, run, runTool, step } from './lib/shell.js';
import { ensureChromium, ensureFirefox } from './lib/toolchain.js';

const quickToBuild = ['-DCMAKE_BUILD_TYPE=None', '-DCMAKE_CXX_FLAGS=-O1 -g1'];
const sanitized = ['-DHISTOCUT_SANITIZE=ON', ...quickToBuild];
const plainTree = () => nativeTree('native', '-DHISTOCUT_TESTS=ON');

/** @type {Promise<void> | undefined} */
let packageBuild;
const ensurePackage = () => (packageBuild ??= buildPackage());

/**
 * Without arguments, the tests are shared out among the cores.
 * @param {import('./lib/cmake.js').BuildTree} tree @param {string[]} args
 */
async function runCatch2({ build, folder, env }, args) {
  build('histocut_tests');
  const program = join(folder, 'tests/native/histocut_tests');
  const shards = args.length > 0 ? 1 : availableParallelism();
  const statuses = Array.from({ length: shards }, async (_, index) => {
    const share =
      shards > 1
        ? ['--order=decl', `--shard-count=${shards}`, `--shard-index=${index}`, '--allow-running-no-tests']
        : [];
    const [status] = await once(
      spawn(program, [...share, ...args], { cwd: root, env, stdio: 'inherit' }),
      'exit',
    );
    return status;
  });
  if ((await Promise.all(statuses)).some((status) => status !== 0)) quit(`${program} failed`);
}

/** @type {Record<string, (args: string[]) => void | Promise<void>>} */
const stages = {
  native(args) {
    step('C++ tests');
    return runCatch2(plainTree(), args);
  },

  sanitize(args) {
    step('C++ tests under AddressSanitizer and UndefinedBehaviorSanitizer');
    return runCatch2(nativeTree('sanitize', '-DHISTOCUT_TESTS=ON', ...sanitized), args);
  },

  races(args) {
    step('The tests of threads under ThreadSanitizer');
    return runCatch2(
      nativeTree('races', '-DHISTOCUT_TESTS=ON', '-DHISTOCUT_RACES=ON', ...quickToBuild),
      args,
    );
  },

  fuzz(args) {
    step('libFuzzer under the sanitizers');
    const { build, folder, env } = nativeTree(
      'fuzz',
      '-DHISTOCUT_FUZZ=ON',
      '-DCMAKE_CXX_COMPILER=clang++',
      ...sanitized,
    );
    build('histocut_fuzzer');
    const corpus = join(folder, 'corpus');
    // From nothing, libFuzzer takes minutes to get past the checks of every entry point.
    if (mkdirSync(corpus, { recursive: true })) {
      for (let seed = 0; seed < 300; seed++) writeFileSync(join(corpus, String(seed)), randomBytes(160));
    }
    const options = [
      '-max_total_time=60',
      '-max_len=200',
      '-len_control=0',
      '-timeout=60',
      `-artifact_prefix=${folder}/`,
    ];
    // A path among the arguments is a saved input, to run again.
    const inputs = args.some((arg) => !arg.startsWith('-')) ? [] : [corpus];
    run(join(folder, 'tests/fuzz/histocut_fuzzer'), [...options, ...args, ...inputs], {
      env,
      stdio: 'inherit',
    });
  },

  install() {
    step('The installed CMake package, through find_package');
    const { build, folder, env } = plainTree();
    const scratch = join(root, 'build/install');
    const [prefix, consumer] = [join(scratch, 'prefix'), join(scratch, 'consumer')];
    rmSync(scratch, { recursive: true, force: true });
    build('histocut', 'histocut_io');
    const cmake = (/** @type {string[]} */ ...args) => run('cmake', args, { env, stdio: [0, 'ignore', 2] });
    cmake('--install', folder, '--prefix', prefix);
    cmake('-S', 'tests/install', '-B', consumer, '-G', 'Ninja', `-DCMAKE_PREFIX_PATH=${prefix}`);
    run('ninja', ['-C', consumer], { env });
    run(join(consumer, 'consumer'), [join(scratch, 'mask.png')], { env });
    run(join(consumer, 'recipe'), [], { env, cwd: consumer });
  },

  async package(args) {
    await ensurePackage();
    step('Node tests');
    plainTree().build('native_programs');
    runTool('vitest', ['run', '--project', 'package', ...args]);
  },

  async browser(args) {
    await ensurePackage();
    ensureChromium();
    ensureFirefox();
    step('Browser tests');
    runTool('vitest', ['run', '--project', 'browser', ...args]);
  },

  async hosts(args) {
    await ensurePackage();
    ensureChromium();
    ensureFirefox();
    step('The packed package in bundlers, frameworks and browsers');
    runTool('vitest', ['run', '--project', 'hosts', ...args]);
  },
};

const [chosen, ...args] = process.argv.slice(2);
if (chosen && !(chosen in stages))
  quit(`There is no stage ${chosen}; the stages are ${Object.keys(stages).join(', ')}.`);
const sanitizing = process.platform === 'linux' ? [] : ['sanitize', 'races', 'fuzz'];
if (sanitizing.includes(chosen))
  quit(`The stage ${chosen} needs the sanitizers' libraries, which the toolchain has only on Linux.`);
if (!chosen && sanitizing.length > 0) step('Leaving out the stages sanitize and races, which need Linux');
const usual = Object.keys(stages).filter((name) => !['hosts', 'fuzz', ...sanitizing].includes(name));
for (const name of chosen ? [chosen] : usual) await stages[name](args);
