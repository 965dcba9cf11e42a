// Modules that scripts/lib/bundle.js makes from the wasm build.

declare module '#limits' {
  /** What each feature's `limits` function returns. */
  export const limits: Record<string, Record<string, number>>;
}

declare module '#modules' {
  /** The wasm module that each file in wasm/bindings is linked into. */
  export const moduleOf: Record<string, string>;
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

declare module '#glue-threads' {
  export { default } from '#glue';
}

declare module '*.css?inline' {
  const text: string;
  export default text;
}
