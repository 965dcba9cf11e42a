// Finds or installs what the builds need. It imports no dependency, since it is what installs them.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { quit, root, run, step, which } from './shell.js';

const condaPackages = ['catch2=3', 'cmake', 'ninja', 'gxx', 'clangxx=21'];
// conda-forge has no Emscripten for Linux on Arm.
const hasEmscripten = process.platform !== 'linux' || process.arch === 'x64';
const prefix = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'histocut/toolchain-1');

/** @param {string} path */
const readJson = (path) => JSON.parse(readFileSync(join(root, path), 'utf8'));

/** Installs the npm dependencies, unless they are there in their locked versions. */
export function ensureDependencies() {
  if (process.platform === 'win32')
    quit('histocut does not build on Windows itself. Use a checkout inside WSL 2.');
  const { packages } = readJson('package-lock.json');
  const isCurrent = (/** @type {string} */ name) => {
    const folder = `node_modules/${name}`;
    if (!existsSync(join(root, folder, 'package.json'))) return false;
    return readJson(`${folder}/package.json`).version === packages[folder].version;
  };
  if (Object.keys(packages[''].devDependencies).every(isCurrent)) return;
  step('Installing npm dependencies');
  run('npm', [
    'ci',
    '--include=dev',
    '--ignore-scripts',
    '--no-audit',
    '--no-fund',
    '--no-dry-run',
    '--loglevel=error',
  ]);
}

const findConda = () => which('micromamba', 'mamba', 'conda');

/** @param {string} conda @param {string} folder @param {string[]} packages */
function createEnvironment(conda, folder, packages) {
  rmSync(folder, { recursive: true, force: true });
  run(conda, ['create', '-y', '-p', folder, '--override-channels', '-c', 'conda-forge', ...packages]);
}

/**
 * The environment variables with which to run the conda-forge tools, which are installed on first use.
 * @param {string[]} needed Programs that, if all are on PATH, will do on a machine without conda.
 * @returns {NodeJS.ProcessEnv}
 */
export function toolchain(...needed) {
  const tools = [...(hasEmscripten ? ['em++'] : []), 'g++', 'cmake', 'ninja'];
  if (!tools.every((tool) => existsSync(join(prefix, 'bin', tool)))) {
    const conda = findConda();
    if (!conda && needed.length > 0 && needed.every((program) => which(program))) return process.env;
    if (!conda) {
      quit(
        'The compilers come from conda-forge. Install micromamba (https://mamba.readthedocs.io), mamba or\n' +
          'conda and run this again; or put Emscripten 4, a C++20 compiler, CMake 3.24 and Ninja on PATH.',
      );
    }
    step(`Installing the compilers in ${prefix} (once; a few minutes)`);
    createEnvironment(conda, prefix, [...(hasEmscripten ? ['emscripten=4.0.9'] : []), ...condaPackages]);
  }
  return {
    ...process.env,
    PATH: join(prefix, 'bin') + delimiter + process.env.PATH,
    CXX: join(prefix, 'bin/g++'),
    CMAKE_PREFIX_PATH: prefix,
    // The binaryen that conda-forge pairs with this Emscripten is too old for it.
    EM_BINARYEN_ROOT: join(root, 'node_modules/binaryen'),
  };
}

/** The environment for the wasm build: the user's own Emscripten if it is new enough. */
export function wasmToolchain() {
  const banner = spawnSync('em++', ['--version'], { encoding: 'utf8' }).stdout ?? '';
  const major = Number(/ (\d+)\.\d+\.\d+/.exec(banner)?.[1]);
  const isOwn = major >= 4 && !which('em++')?.startsWith(prefix);
  if (!isOwn && !hasEmscripten)
    quit('On this processor, install Emscripten 4 with its emsdk, and put it on PATH.');
  return isOwn && which('cmake') && which('ninja') ? process.env : toolchain();
}

// clang-tidy 22 skips the system's headers, which makes it three times as fast. Emscripten needs an older clang.
const linterPackages = ['clang-tools=22', 'clang=22', 'ruff=0.16', 'mypy=2.3', 'numpy=2'];

/**
 * The path of a linter, which is installed on first use. ruff and mypy check train/ without PyTorch.
 * @param {'clang-format' | 'clang-tidy' | 'mypy' | 'ruff'} name
 */
export function linter(name) {
  const folder = join(prefix, '../linters-1');
  if (!existsSync(join(folder, 'bin', name))) {
    const conda =
      findConda() ?? quit('The linters come from conda-forge: install micromamba, mamba or conda.');
    step(`Installing the linters in ${folder}`);
    createEnvironment(conda, folder, linterPackages);
  }
  return join(folder, 'bin', name);
}

/**
 * Installs Debian packages where that needs no password.
 * @param {string[]} names @returns {boolean} Whether it could.
 */
export function installDebianPackages(...names) {
  const isRoot = process.getuid?.() === 0;
  if (!which('apt-get') || !(isRoot || spawnSync('sudo', ['-n', 'true']).status === 0)) return false;
  step(`Installing ${names.join(' and ')}`);
  const apt = (/** @type {string[]} */ ...args) => {
    const command = ['env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get', '-q', ...args];
    if (!isRoot) command.unshift('sudo', '-n');
    return spawnSync(command[0], command.slice(1), { stdio: [0, 2, 2] }).status === 0;
  };
  apt('update');
  return apt('install', '-y', '--no-install-recommends', ...names);
}

/**
 * Makes sure of a browser for the tests, and puts its path in an environment variable.
 * @param {string} variable @param {string[]} programs The first is also Debian's name for the package.
 */
function ensureBrowser(variable, ...programs) {
  const find = () => process.env[variable] || which(...programs);
  if (!find()) installDebianPackages(programs[0]);
  const advice = `\`sudo apt-get install ${programs[0]}\`, or set ${variable} to its path`;
  process.env[variable] = find() ?? quit(`These tests need a browser: ${advice}.`);
}

export const ensureChromium = () =>
  ensureBrowser('CHROMIUM', 'chromium', 'chromium-browser', 'google-chrome');
export const ensureFirefox = () => ensureBrowser('FIREFOX', 'firefox-esr', 'firefox');

/** Where this cannot install stb, CMake downloads it. */
export function ensureStb() {
  if (!existsSync('/usr/include/stb/stb_image.h')) installDebianPackages('libstb-dev');
}
