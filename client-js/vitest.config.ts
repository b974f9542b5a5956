import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    root: import.meta.dirname,
    setupFiles: ['test/support/setup.ts'],
    testTimeout: 300_000,
    restoreMocks: true,
    unstubGlobals: true,
    isolate: false,
    maxWorkers: 2,
    projects: [
      {
        extends: true,
        test: {
          name: 'mocks',
          include: ['test/*.test.ts', 'test/!(servers|users)/*.test.ts'],
        },
      },
      {
        extends: true,
        test: {
          name: 'servers',
          include: ['test/servers/*.test.ts'],
          globalSetup: ['test/servers/start.ts'],
        },
      },
    ],
  },
});
