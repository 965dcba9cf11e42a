import { wasmUrls } from '#wasm-urls';

export async function loadWasm(module: string, location?: string | URL): Promise<WebAssembly.Module> {
  const response = await fetch(location ?? wasmUrls[module]());
  const type = response.headers.get('content-type') ?? '';
  if (!response.ok || type.startsWith('text/html')) {
    throw new Error(
      `${response.url} gave ${response.ok ? 'a web page' : `status ${response.status}`}. With Vite 7 or older, ` +
        "set optimizeDeps: { exclude: ['histocut'] }; elsewhere, say where the file is with setAssetUrl",
    );
  }
  // Only streaming lets the browser cache the compiled code, but it insists on this type.
  if (type === 'application/wasm') return WebAssembly.compileStreaming(response);
  return WebAssembly.compile(await response.arrayBuffer());
}
