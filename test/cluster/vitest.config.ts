import { join } from 'node:path';
import { defineConfig } from 'vitest/config';

// These tests run inside the namespaces of the cluster that scripts/cluster/main.ts starts.
export default defineConfig({
  root: join(import.meta.dirname, '../..'),
  test: {
    include: ['test/cluster/**/*.test.ts'],
    fileParallelism: false,
    restoreMocks: true,
    testTimeout: 240_000,
    hookTimeout: 240_000,
    expect: { requireAssertions: true, poll: { timeout: 120_000, interval: 250 } },
  },
});
