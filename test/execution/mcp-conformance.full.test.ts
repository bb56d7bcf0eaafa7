import { execFile } from 'node:child_process';
import { globSync, readFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { startHost } from '../support/hosts.ts';
import { connectMcp } from '../support/mcp.ts';
import mcpConformance from '../support/programs/mcp-conformance.ts';
import { scratchFolder } from '../support/scratch.ts';
import { startWithGitHub } from '../support/server.ts';

// The other scenarios want a server with images, sampling, prompts and the like.
const BOTH = [
  'tools-list',
  'tools-call-simple-text',
  'tools-call-error',
  'server-sse-multiple-streams',
  'dns-rebinding-protection',
];
const SCENARIOS = {
  '2025-11-25': [...BOTH, 'server-initialize', 'server-session-lifecycle', 'ping'],
  '2026-07-28': [...BOTH, 'server-stateless', 'http-header-validation', 'caching'],
};

/** These need a prompt, or a tool that asks something of the client or logs to it. Tollgate has none. */
const NOT_TESTABLE = {
  caching: ['sep-2549-prompts-list-caching-hints'],
  'server-stateless': [
    'sep-2575-server-rejects-undeclared-capability',
    'sep-2575-missing-capability-http-400',
    'sep-2575-http-server-no-independent-requests-on-stream',
    'sep-2575-server-no-log-without-loglevel',
  ],
};

/** The suite calls tools by fixed names. These real ones stand in: one that works, and one that lacks its arguments. */
const STAND_INS = {
  test_simple_text: 'GITHUB_GET_THE_AUTHENTICATED_USER',
  test_error_handling: 'GITHUB_GET_AN_ISSUE',
};
const renamed = (text) => text.replace(/test_simple_text|test_error_handling/g, (name) => STAND_INS[name]);

test.each(Object.entries(SCENARIOS))(
  "the official suite's scenarios for tools and transport pass at %s",
  async (version, scenarios) => {
    const { tollgate } = await startWithGitHub();
    const { mcpPath } = await connectMcp(tollgate, { preload: { tools: Object.values(STAND_INS) } });
    // It cannot send a key, so a relay adds one.
    const relay = await startHost(
      undefined,
      ({ method, headers: { 'content-length': _length, ...given }, body }, response) => {
        const headers = { ...JSON.parse(renamed(JSON.stringify(given))), 'x-api-key': tollgate.key };
        const relayed = request(tollgate.url + mcpPath, { method, headers }, (reply) =>
          reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
        );
        relayed.on('error', () => response.destroy()).end(renamed(body));
      },
    );

    for (const scenario of scenarios) {
      const args = [
        'server',
        '--url',
        `http://${relay.address}/mcp`,
        '--scenario',
        scenario,
        '--spec-version',
        version,
      ];
      const cwd = scratchFolder();
      // It exits with 1 for a check that it could not make, too.
      await promisify(execFile)(process.execPath, [mcpConformance(), ...args, '--output-dir', cwd], {
        cwd,
      }).catch(() => {});
      const checks = JSON.parse(readFileSync(join(cwd, globSync('**/checks.json', { cwd })[0]), 'utf8'));
      const failures = checks.filter(({ status }) => status === 'FAILURE');
      expect.soft(checks.length, scenario).toBeGreaterThan(failures.length);
      expect
        .soft(
          failures.map(({ id }) => id),
          JSON.stringify(failures),
        )
        .toEqual(NOT_TESTABLE[scenario] ?? []);
    }
  },
  180_000,
);
