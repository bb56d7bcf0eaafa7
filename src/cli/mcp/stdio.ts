import { SECOND } from '../../base/clock.ts';
import type { Tollgate } from '../../client/index.ts';
import { addressOf } from '../../client/transport.ts';
import { interruptibly } from '../interrupts.ts';
import { bridge } from './bridge.ts';
import { HeldConnection } from './held-connection.ts';
import { type McpOptions, newToolSession, toolsOfEnvironment } from './tools.ts';

/** How long the end waits for a server that is away, to have it delete the tool session. */
const CLEAN_UP_MS = SECOND;

/** Is an MCP server on standard input and output, for a client that can only start a program. */
export function serveOverStdio(options: McpOptions): Promise<void> {
  return interruptibly(async (interrupted) => {
    await using connection = new HeldConnection(options);
    const { path, toolSessionId: id } = await connection.use((client) => open(client, options), interrupted);
    try {
      await bridge(
        process.stdin,
        (line) => process.stdout.write(`${line}\n`),
        (body, headers, signal) => connection.exchange({ method: 'POST', path, headers, body, signal }),
        interrupted,
      );
    } finally {
      if (id)
        await connection.use((client) => client.toolSessions.delete(id), AbortSignal.timeout(CLEAN_UP_MS));
    }
  });
}

async function open(
  client: Tollgate,
  options: McpOptions,
): Promise<{ path: string; toolSessionId?: string }> {
  const { environment: name } = options;
  if (name !== undefined) {
    await toolsOfEnvironment(client, name);
    return { path: addressOf('POST /environments/{name}/mcp', { name })[1] };
  }
  const { id } = await newToolSession(client, options);
  return { path: addressOf('POST /tool_router/{id}/mcp', { id })[1], toolSessionId: id };
}
