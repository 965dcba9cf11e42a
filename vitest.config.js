import { defineConfig } from 'vitest/config';

// `npm test` builds what these need. The limits are wide, since speed is for the benchmarks to judge.
const project = (name, options) => ({
  test: {
    name,
    include: [`tests/${name}/**/*.test.{js,ts}`],
    testTimeout: 180_000,
    hookTimeout: 180_000,
    // Node itself loads the package, as it does for users.
    server: { deps: { external: [/\/dist\/node\//] } },
    ...options,
  },
});

export default defineConfig({
  test: {
    projects: [
      project('package'),
      project('browser', { fileParallelism: false }),
      project('hosts', { fileParallelism: false, globalSetup: 'tests/hosts/install.js' }),
    ],
  },
});
