import { Client, InMemoryTransport } from '@modelcontextprotocol/client';
import { Server } from '@modelcontextprotocol/server';
import { expect, onTestFinished, test, vi } from 'vitest';
import { MINUTE } from '../../base/clock.ts';
import { callUntilCancelled, clientCallOf } from './mcp-server.ts';

test.each([
  ['that is silent ends after 2 minutes', 60, 2, 'timed out'],
  ['that reports progress ends after 30 minutes', 1, 30, 'took over 30 minutes'],
])('a call %s, and is cancelled at its server', async (_name, reportEvery, minutes, said) => {
  const server = new Server({ name: 'slow', version: '1' }, { capabilities: { tools: {} } });
  const cancelled = vi.fn();
  server.setRequestHandler('tools/call', (_request, { mcpReq }) => {
    const params = { progressToken: mcpReq._meta.progressToken, progress: 1 };
    setInterval(() => mcpReq.notify({ method: 'notifications/progress', params }), reportEvery * MINUTE);
    mcpReq.signal.onabort = cancelled;
    return new Promise(() => {});
  });
  const [near, far] = InMemoryTransport.createLinkedPair();
  const client = new Client({ name: 'test', version: '1' });
  await Promise.all([server.connect(far), client.connect(near)]);
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());

  const callTool = (use, call) => client.callTool(...clientCallOf(call, use));
  const use = { toolkit: { name: 'Slow' } };
  const failure = callUntilCancelled({ callTool }, use, { name: 'work', arguments: {} }).catch(
    (error) => error,
  );
  await vi.advanceTimersByTimeAsync(minutes * MINUTE - 1);
  expect(cancelled).not.toHaveBeenCalled();
  await vi.advanceTimersByTimeAsync(1);
  expect((await failure).message).toContain(said);
  expect(cancelled).toHaveBeenCalled();
});
