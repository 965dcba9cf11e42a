import { createHelperPool } from '#crew';
import plainGlue from '#glue';
import sharedGlue from '#glue-threads';
import { type HelperPool, type Job, type Outcome, buffersIn, idleMilliseconds, isShared } from './protocol.js';

type Proceed = (fraction: number) => boolean;
type Bindings = Record<string, ((request: object, proceed: Proceed) => Outcome) | undefined>;

interface Instance {
  bindings: Bindings;
  memory: WebAssembly.Memory;
  crew: HelperPool | undefined;
  idleTimer?: ReturnType<typeof setTimeout>;
}

// A wasm memory never shrinks, so an instance that has grown is dropped once it has been idle for a while.
const maxIdleBytes = 128 << 20;

const starting = new Map<string, Promise<unknown>>();
const instances = new Map<string, Instance>();

async function instantiate(module: string, compiled: WebAssembly.Module): Promise<Instance> {
  const createBindings = isShared(module) ? sharedGlue : plainGlue;
  let memory!: WebAssembly.Memory;
  let crew: HelperPool | undefined;
  const bindings = await new Promise((resolve, reject) => {
    createBindings({
      instantiateWasm(imports, receive) {
        WebAssembly.instantiate(compiled, imports)
          .then((instance) => {
            memory = (imports.env.memory ?? instance.exports.memory) as WebAssembly.Memory;
            if (isShared(module)) crew = createHelperPool(compiled, instance, memory);
            receive(instance);
          })
          .catch(reject);
      },
    }).then(resolve, reject);
  });
  return { bindings: bindings as Bindings, memory, crew };
}

function release(module: string): void {
  const instance = instances.get(module);
  clearTimeout(instance?.idleTimer);
  instance?.crew?.dismiss();
  instances.delete(module);
  starting.delete(module);
}

function failure({ module, name }: Job, error: unknown): Outcome {
  // After a trap, or an exception from JavaScript, the instance's heap cannot be trusted.
  for (const other of starting.keys()) if (other === module || isShared(other)) release(other);
  const message = `${name} failed: ${String(error)}`;
  return { isBroken: true, message, ...(error instanceof RangeError && { code: 'too-large' }) };
}

function runOn(instance: Instance, job: Job, proceed: Proceed): Outcome {
  const { module, name, request } = job;
  clearTimeout(instance.idleTimer);
  instance.crew?.assign(job);
  const outcome = instance.bindings[name]?.(request, proceed) ?? { message: `${module}.wasm has no ${name}` };
  if (instance.memory.buffer.byteLength > maxIdleBytes) {
    instance.idleTimer = setTimeout(() => {
      if (!instance.bindings.holdsState?.({}, () => true).value) release(module);
    }, idleMilliseconds);
    instance.idleTimer.unref?.();
  }
  return outcome;
}

/** Runs a job before it returns, if its module has started. No other job may be running. */
export function executeAtOnce(job: Job): Outcome | undefined {
  const instance = instances.get(job.module);
  try {
    void instance?.crew?.gather(job);
    return instance && runOn(instance, job, () => true);
  } catch (error) {
    return failure(job, error);
  }
}

/**
 * Runs a job in this thread. It always waits first, so a call made from `proceed` starts after this one ends.
 * @param proceed Is given each fraction done, and answers whether to go on. It must not throw.
 */
export async function execute(job: Job, compiled: WebAssembly.Module, proceed: Proceed): Promise<Outcome> {
  const { module } = job;
  try {
    // The instance may be released during either wait.
    for (;;) {
      if (!starting.has(module))
        starting.set(
          module,
          instantiate(module, compiled).then((made) => instances.set(module, made)),
        );
      await starting.get(module);
      const instance = instances.get(module);
      clearTimeout(instance?.idleTimer);
      await instance?.crew?.gather(job);
      if (instance && instance === instances.get(module))
        return { ...runOn(instance, job, proceed), spent: buffersIn(job.request) };
    }
  } catch (error) {
    return failure(job, error);
  }
}
