import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

/** They pass on PostgreSQL too, but add little there, and CI has no time to run them twice. */
const LITTLE_SQL = [
  'test/{cli,dashboard,search}/**',
  'test/*/{backup,master-key,doctor,drain,mcp,inspector,mcp-servers,preview}.*',
  'test/*/{proxy,proxy-streams,terminal,tool-backends,upstream-proxy}.*',
  'test/*/{credential-checks,disk-limit,gpu-work,long-numbers,oauth-vendors}.*',
  'test/*/{api,engine,failures,hosted-composio,operations,pace,page-readers,sdk-schemas,session-keys}.*',
];

export default defineConfig({
  test: {
    // Loading the server again for each file would take longer than the tests do.
    isolate: false,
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
      { extends: true, test: { name: 'slow', include: ['test/**/*.slow.test.ts'] } },
      {
        extends: true,
        test: {
          name: 'full',
          include: ['test/**/*.full.test.ts'],
          globalSetup: ['test/support/install-programs.ts'],
        },
      },
      {
        extends: true,
        test: {
          name: 'postgres',
          include: ['test/*/*.test.ts'],
          exclude: [
            'test/{cluster,compatibility}/**',
            '**/*.full.test.ts',
            ...(process.env.TEST_ALL_ON_POSTGRES ? [] : LITTLE_SQL),
          ],
          globalSetup: ['test/support/postgres-setup.ts'],
        },
      },
    ],
  },
});
