import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { promisify, stripVTControlCharacters } from 'node:util';
import { inject, onTestFinished } from 'vitest';

export const { scratch, project, tarball, files } = inject('installed');

/** What project/job.js gives when all is well. */
export const success = '256 256';

// Vitest's own variables would put the tools in their test modes.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(NODE_ENV|VITEST|TEST$)/.test(name)),
);
env.NEXT_TELEMETRY_DISABLED = '1';

/** Runs a program to its end, and gives what it printed. */
export async function run(program, args, cwd = project) {
  try {
    return (await promisify(execFile)(program, args, { cwd, env })).stdout.trim();
  } catch (error) {
    throw new Error(`${error.message}\n${error.stdout}`, { cause: error });
  }
}

/** The path of a script in one of the project's dependencies. */
export const tool = (path) => join(project, 'node_modules', path);

/** Starts a server for the rest of the test, and gives the address that it prints. */
export function start(script, args) {
  const server = spawn(process.execPath, [script, ...args], { cwd: project, env, detached: true });
  const exit = once(server, 'exit');
  onTestFinished(async () => {
    if (server.exitCode === null) process.kill(-server.pid, 'SIGKILL');
    await exit;
  });
  return new Promise((resolve, reject) => {
    let output = '';
    const read = (chunk) => {
      output += stripVTControlCharacters(String(chunk));
      const address = /http:\/\/(localhost|127\.0\.0\.1):\d+/.exec(output);
      if (address) resolve(address[0]);
    };
    server.stdout.on('data', read);
    server.stderr.on('data', read);
    exit.then(() => reject(new Error(output)));
  });
}
