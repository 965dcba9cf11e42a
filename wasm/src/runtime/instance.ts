import { createCrew } from '#crew';
import createBindings from '#glue';
import { type Crew, type Job, type Outcome, buffersIn, idleMilliseconds } from './protocol.js';

type Proceed = (fraction: number) => boolean;
type Bindings = Record<string, ((request: object, proceed: Proceed) => Outcome) | undefined>;

interface Instance {
  bindings: Bindings;
  memory: WebAssembly.Memory;
  crew: Crew | undefined;
  idleTimer?: ReturnType<typeof setTimeout>;
}

// A wasm memory never shrinks, so an instance that has grown is dropped once it has been idle for a while.
const maxIdleBytes = 128 << 20;


const instances = new Map<string, Promise<Instance>>();

async function instantiate(compiled: WebAssembly.Module): Promise<Instance> {
  let memory!: WebAssembly.Memory;
  let crew: Crew | undefined;
  const bindings = await new Promise((resolve, reject) => {
    createBindings({
      instantiateWasm(imports, receive) {
        WebAssembly.instantiate(compiled, imports)
          .then((instance) => {
            memory = (imports.env.memory ?? instance.exports.memory) as WebAssembly.Memory;
 crew = createCrew(compiled, instance, memory);
            receive(instance);
          })
          .catch(reject);
      },
    }).then(resolve, reject);
  });
  return { bindings: bindings as Bindings, memory, crew };
}

function release(module: string, instance: Instance | undefined): void {
 clearTimeout(instance?.idleTimer);
 instance?.crew?.dismiss();
 instances.delete(module);
}

function releaseWhenIdle(module: string, instance: Instance): void {
  clearTimeout(instance.idleTimer);
  if (instance.memory.buffer.byteLength <= maxIdleBytes) return;
  instance.idleTimer = setTimeout(() => {
    if (!instance.bindings.holdsState?.({}, () => true).value) release(module, instance);
  }, idleMilliseconds);
  instance.idleTimer.unref?.();
}

/**
 * Runs a job in this thread. It always waits first, so a call made from `proceed` starts after this one ends.
 * @param proceed Is given each fraction done, and answers whether to go on. It must not throw.
 */
export async function execute(
  job: Job,
  compiled: WebAssembly.Module,
  proceed: Proceed,
): Promise<Outcome> {
  const { module, name, request } = job;
 let instance: Instance | undefined;
 try {
 if (!instances.has(module)) instances.set(module, instantiate(compiled));
    instance = (await instances.get(module)) as Instance;
 clearTimeout(instance.idleTimer);
 await instance.crew?.gather(job);
 instance.crew?.assign(job);
    const outcome = instance.bindings[name]?.(request, proceed) ?? {
      message: `${module}.wasm has no ${name}`,
    };
    releaseWhenIdle(module, instance);
    return { ...outcome, spent: buffersIn(request) };
  } catch (error) {
    // After a trap, or an exception from JavaScript, the instance's heap cannot be trusted.
    release(module, instance);
    const message = `${name} failed: ${String(error)}`;
    return error instanceof RangeError ? { code: 'too-large', message } : { message };
  }
}
