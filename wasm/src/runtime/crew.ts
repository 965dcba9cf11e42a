// The helper threads of an instance with shared memory. wasm/bridge/threads.cpp is their other half.
import { limits } from '#limits';
import { coreCount, spawnHelper } from '#helper';
import { type HelperPool, type Helper, type Job, type ToHelper, buffersIn } from './protocol.js';

interface Exports {
  setThreads(count: number): void;
  newStack(): number;
  serve(): never;
  reportTrap(): void;
  __wasm_init_tls(address: number): void;
  _emscripten_stack_restore(address: number): void;
}

/** A job with less input than this is over before a new helper could start. */
const leastBytes = 100_000;

export const hasThreads: boolean = true;

export function createHelperPool(
  compiled: WebAssembly.Module,
  instance: WebAssembly.Instance,
  memory: WebAssembly.Memory,
): HelperPool | undefined {
  const exports = instance.exports as unknown as Exports;
  const helpers: Helper[] = [];
  const byDefault = Math.min(coreCount(), limits.threads.byDefault);
  const countFor = ({ threads }: Job) => threads ?? byDefault;
  return {
    gather(job) {
      if (!job.isParallel) return;
      const bytes = buffersIn(job.request).reduce((sum, buffer) => sum + buffer.byteLength, 0);
      if (bytes < leastBytes) return;
      while (helpers.length < countFor(job) - 1) {
        const stack = exports.newStack();
        if (stack === 0) break;
        helpers.push(spawnHelper({ compiled, memory, stack }));
      }
      // Where nothing is waited for, all jobs take the same number of turns, and so keep their order.
      return helpers[0]?.ready && Promise.all(helpers.map(({ ready }) => ready));
    },
    assign: (job) => exports.setThreads(Math.min(countFor(job), helpers.length + 1)),
    dismiss: () => helpers.splice(0).forEach((helper) => helper.terminate()),
  };
}

/** All that a helper does. It returns only by throwing. */
export function help({ compiled, memory, stack }: ToHelper, onReady?: () => void): void {
  const imports: WebAssembly.Imports = {};
  for (const { module, name, kind } of WebAssembly.Module.imports(compiled)) {
    const refuse = () => {
      throw new Error(`a helper called ${name}`);
    };
    (imports[module] ??= {})[name] = kind === 'memory' ? memory : refuse;
  }
  const exports = new WebAssembly.Instance(compiled, imports).exports as unknown as Exports;
  exports._emscripten_stack_restore(stack);
  exports.__wasm_init_tls(stack);
  onReady?.();
  try {
    exports.serve();
  } finally {
    exports.reportTrap();
  }
}
