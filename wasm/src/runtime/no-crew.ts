// Stands for crew.ts where the wasm has one thread.
export const hasThreads = false;
export const createHelperPool = () => undefined;
