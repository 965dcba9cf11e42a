// Modules that scripts/lib/bundle.js makes from the wasm build.

declare module '#limits' {
  /** What each wasm module's `limits` function returns. */
  export const limits: Record<string, Record<string, number>>;
}

declare module '#wasm-urls' {
  /** Each wasm module's URL, in the literal form that bundlers recognise. */
  export const wasmUrls: Record<string, () => URL>;
}

declare module '#glue' {
  export default function createBindings(options: {
    instantiateWasm(imports: WebAssembly.Imports, receive: (instance: WebAssembly.Instance) => void): void;
  }): Promise<unknown>;
}
