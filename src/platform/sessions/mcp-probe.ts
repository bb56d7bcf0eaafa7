import { SECOND } from '../../base/clock.ts';
import type { Parts } from '../../base/parts.ts';
import { capture } from '../../sandbox/capture.ts';
import { PROGRAMS_DIR, type SandboxSpec } from '../../sandbox/driver.ts';
import type { McpServer } from '../harnesses/harness.ts';
import type { LeaseRow } from './rows.ts';
import { supervise } from './supervise.ts';

const TIME_TO_ANSWER_MS = 10 * SECOND;
const CAUSE_BYTES = 600;

const PROBE = `
const { url, headers } = JSON.parse(fs.readFileSync(0));
const params = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'tollgate', version: '1' } };
fetch(url, {
  method: 'POST',
  headers: { ...headers, 'content-type': 'application/json', accept: 'application/json, text/event-stream' },
  body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'initialize', params }),
}).then(
  async (reply) => console.log('it answered ' + reply.status + ':', await reply.text()),
  (error) => console.log('the request failed:', (error.cause ?? error).message),
);`;

/** Why a harness could not connect to an MCP server, which it does not say. Asks from a sandbox like the run's. */
export async function probeMcpServer(
  parts: Parts<'db' | 'log' | 'notifier' | 'sandboxes'>,
  lease: LeaseRow,
  spec: SandboxSpec,
  server: McpServer,
): Promise<string> {
  const probe = { ...spec, command: [`${PROGRAMS_DIR}/node`, '-e', PROBE] };
  const { result } = await supervise(parts, lease, probe, TIME_TO_ANSWER_MS, (process) =>
    capture(process, JSON.stringify(server), CAUSE_BYTES),
  );
  return `Tried again, ${result.stdout.replace(/\s+/g, ' ').trim() || 'it did not answer in time.'}`;
}
