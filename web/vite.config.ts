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

export default defineConfig({
  base: './',
  plugins: [contentSecurityPolicy],
  // The policy forbids data: addresses.
  build: { assetsInlineLimit: 0 },
  worker: { format: 'es' },
});
