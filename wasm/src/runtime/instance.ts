import createBindings from '#glue';
import type { Job, Outcome } from './protocol.js';

type Proceed = (fraction: number) => boolean;
type Bindings = Record<string, ((request: object, proceed: Proceed) => Outcome) | undefined>;

interface Instance {
  bindings: Bindings;
  memory: WebAssembly.Memory;
  idleTimer?: ReturnType<typeof setTimeout>;
}

// A wasm memory never shrinks, so an instance that has grown is dropped once it has been idle for a while.
const maxIdleBytes = 128 << 20;
const idleMilliseconds = 2000;

const instances = new Map<string, Promise<Instance>>();

async function instantiate(compiled: WebAssembly.Module): Promise<Instance> {
  let memory!: WebAssembly.Memory;
  const bindings = await new Promise((resolve, reject) => {
    createBindings({
      instantiateWasm(imports, receive) {
        WebAssembly.instantiate(compiled, imports)
          .then((instance) => {
            memory = instance.exports.memory as WebAssembly.Memory;
            receive(instance);
          })
          .catch(reject);
      },
    }).then(resolve, reject);
  });
  return { bindings: bindings as Bindings, memory };
}

function releaseWhenIdle(module: string, instance: Instance): void {
  clearTimeout(instance.idleTimer);
  if (instance.memory.buffer.byteLength <= maxIdleBytes) return;
  instance.idleTimer = setTimeout(() => {
    if (!instance.bindings.holdsState?.({}, () => true).value) instances.delete(module);
  }, idleMilliseconds);
  instance.idleTimer.unref?.();
}

/**
 * Runs a job in this thread. It always waits first, so a call made from `proceed` starts after this one ends.
 * @param proceed Is given each fraction done, and answers whether to go on. It must not throw.
 */
export async function execute(
  { module, name, request }: Job,
  compiled: WebAssembly.Module,
  proceed: Proceed,
): Promise<Outcome> {
  try {
    if (!instances.has(module)) instances.set(module, instantiate(compiled));
    const instance = (await instances.get(module)) as Instance;
    const outcome = instance.bindings[name]?.(request, proceed) ?? {
      message: `${module}.wasm has no ${name}`,
    };
    releaseWhenIdle(module, instance);
    return outcome;
  } catch (error) {
    // After a trap, or an exception from JavaScript, the instance's heap cannot be trusted.
    instances.delete(module);
    const message = `${name} failed: ${String(error)}`;
    return error instanceof RangeError ? { code: 'too-large', message } : { message };
  }
}
