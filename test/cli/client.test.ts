import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { ApiError, Tollgate } from '../../src/client/index.ts';
import { startHost } from '../support/hosts.ts';
import { startTollgate } from '../support/server.ts';

function methodsOf(subject) {
  const names = [...Object.keys(subject), ...Object.getOwnPropertyNames(Object.getPrototypeOf(subject))];
  return names.filter((name) => !['constructor', 'api'].includes(name));
}

test('has exactly the methods that its manual promises', () => {
  const manual = readFileSync(new URL('../../docs/client.md', import.meta.url), 'utf8');
  const rows = Array.from(manual.matchAll(/^\| `(\w+)` \| (.*) \|$/gm));
  const subjects = Object.entries(new Tollgate({ apiKey: 'unused' })).filter(([name]) => name !== 'api');
  expect(Object.fromEntries(subjects.map(([name, subject]) => [name, methodsOf(subject).sort()]))).toEqual(
    Object.fromEntries(rows.map(([, name, methods]) => [name, methods.match(/\w+/g).sort()])),
  );
});

test('a list follows its pages, up to its limit', async () => {
  const ids = Array.from({ length: 2500 }, (_, at) => String(at));
  const { address, requests } = await startHost(undefined, ({ url }, response) => {
    const query = new URLSearchParams(url.split('?')[1]);
    const from = ids.indexOf(query.get('after')) + 1;
    const to = from + Number(query.get('limit'));
    response.end(
      JSON.stringify({ data: ids.slice(from, to).map((id) => ({ id })), has_more: to < ids.length }),
    );
  });
  const { sessions } = new Tollgate({ url: `http://${address}/`, apiKey: 'unused' });
  expect((await sessions.list()).map(({ id }) => id)).toEqual(ids);
  expect(await sessions.list({ limit: 1001 })).toHaveLength(1001);
  expect(requests.at(-1).url).toBe('/v1/sessions?limit=1&after=999');
});

test("a method's ids each stay one part of the path, and its last argument is the query or the body", async () => {
  const { address, requests } = await startHost(undefined, (_, response) => response.end('{}'));
  const { runs, keys, approvals } = new Tollgate({ url: `http://${address}`, apiKey: 'unused' });
  await runs.get('a/b', 'c?{id}');
  await keys.revoke('k', { with_issued: false, workspace_id: undefined, id: 'another' });
  await approvals.deny('a', { reason: 'No' });
  expect(requests.map(({ method, url, body }) => [method, url, String(body)])).toEqual([
    ['GET', '/v1/sessions/a%2Fb/runs/c%3F%7Bid%7D', ''],
    ['DELETE', '/v1/api_keys/k?with_issued=false', ''],
    ['POST', '/v1/approvals/a/deny', '{"reason":"No"}'],
  ]);
});

test('waits for a run, reads its transcript, and throws a refusal with its code', async () => {
  const server = await startTollgate();
  const { runs, sessions } = new Tollgate({ url: server.url, apiKey: `${server.key}\n` });
  const { id } = await server.newSession();
  const run = await runs.create(id, { prompt: 'echo hi' });
  for (const _ of ['running', 'finished'])
    expect(await runs.wait(id, run.id)).toMatchObject({ output: 'hi' });
  expect((await Array.fromAsync(sessions.events(id, { after: 1 })))[0].seq).toBe(2);

  const error = await sessions.get('a/../b').catch((thrown) => thrown);
  expect([error instanceof ApiError, error.status, error.code]).toEqual([true, 404, 'not_found']);
});
