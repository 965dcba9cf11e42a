import { fileURLToPath } from 'node:url';
import { defineConfig, type Plugin } from 'vite';

/** Only the built page carries the policy: the development server injects inline styles. */
const contentSecurityPolicy: Plugin = {
  name: 'content-security-policy',
  apply: 'build',
  transformIndexHtml: () => [
    {
      tag: 'meta',
      attrs: {
        'http-equiv': 'Content-Security-Policy',
        content: "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'",
      },
    },
  ],
};

/** Cross-origin isolation, which lets the worker use threads. */
const headers = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
};

export default defineConfig({
  base: './',
  // The page also builds its other views from the element's parts, so it takes all of it from the source.
  resolve: { alias: { '@element': fileURLToPath(new URL('../wasm/src/element', import.meta.url)) } },
  plugins: [contentSecurityPolicy],
  server: { headers },
  preview: { headers },
  build: {
    // The policy forbids data: addresses.
    assetsInlineLimit: 0,
    // three.js is one chunk, fetched only for a 3D view.
    chunkSizeWarningLimit: 700,
  },
  worker: { format: 'es' },
});
