import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { figure, median, target } from '../support/report.ts';
import { serve } from '../support/server.ts';
import { newToolSession } from '../support/session.ts';

const WARM_UP_CALLS = 1500;
const CALLS = 3000;
const TOOLS = {
  read: { tool_slug: 'GITHUB_GET_THE_AUTHENTICATED_USER', arguments: {} },
  write: {
    tool_slug: 'GITHUB_CREATE_AN_ISSUE',
    arguments: {
      owner: 'acme',
      repo: 'shop',
      title: 'The cart is empty',
      body: 'It lost my items. '.repeat(30),
    },
    fields: ['login'],
  },
};

/** What the record adds to a call: two servers, one of them without it, take turns call by call. */
export async function measureRecord({ config, token, millisecondsOf }) {
  const withoutRecord = ['--import', join(import.meta.dirname, 'without-record.ts')];
  const servers = [await serve({ config }), await serve({ config, nodeOptions: withoutRecord })];
  try {
    const sessions = [];
    for (const server of servers) {
      await server.call('POST', '/v1/integrations/composio/github/connect', { token });
      sessions.push(await newToolSession(server, ['github']));
    }
    for (const [name, tool] of Object.entries(TOOLS)) {
      const requests = sessions.map((session) => session.requestFor([tool]));
      async function timesOf(calls) {
        const times = [[], []];
        for (let call = 0; call < calls; call++)
          for (const at of call % 2 ? [0, 1] : [1, 0]) times[at].push(await millisecondsOf(requests[at]));
        return times;
      }
      await timesOf(WARM_UP_CALLS);
      const before = servers.map(processorMsOf);
      const [recorded, bare] = (await timesOf(CALLS)).map(median);
      const [usedWith, usedWithout] = servers.map(
        (server, at) => (processorMsOf(server) - before[at]) / CALLS,
      );
      figure(`A ${name} with the record`, recorded, 'ms');
      figure(`A ${name} without it`, bare, 'ms');
      figure(`The server's processor time for a ${name}, with over without`, usedWith / usedWithout);
      target(`A ${name}'s time with the record, over without`, recorded / bare, { atMost: 1.2 });
    }
    const [kept, none] = await Promise.all(
      servers.map((server) => server.call('GET', '/v1/tool_calls?limit=1')),
    );
    assert.equal(kept.data[0]?.outcome, 'succeeded', 'Calls were not recorded');
    assert.equal(none.data.length, 0, 'The record was not taken out');
  } finally {
    await Promise.all(servers.map((server) => server.stop()));
  }
}

function processorMsOf({ pid }) {
  const threads = readdirSync(`/proc/${pid}/task`);
  const nanoseconds = threads.map((id) =>
    Number.parseInt(readFileSync(`/proc/${pid}/task/${id}/schedstat`, 'utf8'), 10),
  );
  return nanoseconds.reduce((sum, each) => sum + each) / 1e6;
}
