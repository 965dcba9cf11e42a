// Import this before the first call. A wasm memory never shrinks, so its size is its peak.
let memory;
const { instantiate } = WebAssembly;
WebAssembly.instantiate = (module, imports) => {
  memory = imports.env.memory;
  return instantiate(module, imports);
};

/** The size of the memory of the module that started last. */
export const wasmMegabytes = () => memory.buffer.byteLength / 1e6;
