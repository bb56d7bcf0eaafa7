import { globSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { defineConfig } from 'vitest/config';

/** A file opts in with this first line. Between them, those files run each query that differs by dialect or takes a lock. */
const POSTGRES_MARKER = '// Runs on PostgreSQL too.\n';

const onPostgres = globSync('test/*/*.test.ts', { cwd: import.meta.dirname }).filter(
  (file) =>
    process.env.TEST_ALL_ON_POSTGRES ||
    readFileSync(join(import.meta.dirname, file), 'utf8').startsWith(POSTGRES_MARKER),
);

// The workers inherit it, and so do the Node programs that they start, which then skip most of their compiling.
process.env.NODE_COMPILE_CACHE ??= join(import.meta.dirname, 'node_modules/.cache/tollgate/v8');

/** Node loads the source sooner than Vitest does, and runs it faster. Watching needs Vitest's graph of the imports. */
const loadedByNode = process.argv.includes('run')
  ? [new RegExp(`${RegExp.escape(import.meta.dirname)}/src/(?!.*\\.test\\.ts)`)]
  : [];

/** Each project's workers load the server anew, so `full` takes the slow files too, unless `slow` is asked for. */
const SLOW = 'test/**/*.slow.test.ts';
const isSlowApart = process.argv.some((argument) => /^(--project=)?slow$/.test(argument));

export default defineConfig({
  test: {
    globalSetup: ['test/support/bundle-cli.ts'],
    // Loading the server again for each file would take longer than the tests do.
    isolate: false,
    server: { deps: { external: loadedByNode } },
    // Each file is compiled once, and not again by the next suite.
    fsModuleCache: true,
    // Tests mostly wait on processes, so even two cores are worth three workers.
    maxWorkers: Math.max(3, availableParallelism() - 1),
    restoreMocks: true,
    testTimeout: 120_000,
    hookTimeout: 60_000,
    expect: { requireAssertions: true, poll: { timeout: 40_000, interval: 25 } },
    projects: [
      {
        extends: true,
        test: {
          name: 'quick',
          include: ['src/**/*.test.ts', 'test/**/*.test.ts'],
          exclude: ['test/{postgres,cluster}/**', '**/*.{slow,full}.test.ts'],
        },
      },
      { extends: true, test: { name: 'slow', include: isSlowApart ? [SLOW] : [] } },
      {
        extends: true,
        test: {
          name: 'full',
          include: ['test/**/*.full.test.ts', ...(isSlowApart ? [] : [SLOW])],
          globalSetup: ['test/support/install-programs.ts'],
        },
      },
      {
        extends: true,
        test: {
          name: 'postgres',
          include: ['test/postgres/*.test.ts', ...onPostgres],
          exclude: ['test/{cluster,compatibility}/**', '**/*.full.test.ts'],
          globalSetup: ['test/support/postgres-setup.ts'],
        },
      },
    ],
  },
});
