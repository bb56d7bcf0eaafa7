import { expect, test, vi } from 'vitest';
import { mcpSettingsSchema } from '../settings.ts';
import { PackagedServers } from './packaged-servers.ts';
import { RunningServer } from './running-server.ts';

test('at the limit, a package gives way before a browser that has been idle for longer', async () => {
  // Which sandbox is stopped does not depend on what runs in it, so each only counts its calls.
  vi.spyOn(RunningServer.prototype, 'callTool').mockImplementation(async function () {
    this.calls = (this.calls ?? 0) + 1;
    return this.calls;
  });
  let time = 0;
  const parts = {
    dataDir: '',
    clock: { now: () => time, elapsed: () => ++time },
    stop: { stopping: new AbortController().signal, refuseIfStopping() {} },
    mcpSettings: mcpSettingsSchema.parse({ packages: { max_running: 2 } }),
  };
  const servers = new PackagedServers(parts, {});
  const callsOf = (slug, network = { hosts: [] }) =>
    servers.callTool({
      toolkit: { slug, server: { transport: 'stdio', network } },
      source: {},
      userId: 'ann',
    });
  await callsOf('browser', 'session');
  await callsOf('first');
  await callsOf('second');
  expect([await callsOf('browser', 'session'), await callsOf('first')]).toEqual([2, 1]);
});
