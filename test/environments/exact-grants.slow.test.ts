// Runs on PostgreSQL too.
import { expect, test } from 'vitest';
import { newUser } from '../support/cli.ts';
import { sqliteTest } from '../support/database.ts';
import { startHost } from '../support/hosts.ts';
import { writeFiles } from '../support/scratch.ts';
import { startTollgate } from '../support/server.ts';

const PLAIN = { name: 'shop', harness: 'command', command: ['sh'] };
const TOML = 'name = "shop"\nharness = "command"\ncommand = ["sh"]\n';
const WITH_KEY = `${TOML}secrets = ["KEY"]\n`;

async function startWithKey(options) {
  const tollgate = await startTollgate(options);
  await tollgate.post('/v1/secrets', {
    name: 'KEY',
    value: 'the-real-value',
    bindings: [{ host: 'a.example' }],
  });
  const env = { TOLLGATE_URL: tollgate.url, TOLLGATE_API_KEY: tollgate.key };
  const personWith = (toml) => {
    const user = newUser({ files: { 'environment.toml': toml }, env });
    return {
      type: (line, ...more) => user.tollgate([...line.split(' '), ...more]),
      write: (text) => writeFiles(user.project, { 'environment.toml': text }),
    };
  };
  return { tollgate, personWith };
}

test('a run by hand gets its own file, and neither it nor a new trigger changes what others get', async () => {
  const { tollgate, personWith } = await startWithKey();
  const [ada, bob] = [personWith(TOML), personWith(WITH_KEY)];
  await ada.type('triggers create nightly --cron @daily --prompt Go');
  const [plain, keyed, refused] = await Promise.all([
    ada.type('exec --no-copy -- printenv KEY'),
    bob.type('exec --no-copy -- printenv KEY'),
    bob.type('triggers create other --cron @daily --prompt Go'),
  ]);
  expect([plain.code, keyed.code, refused.code]).toEqual([1, 0, 2]);
  expect(refused.stderr).toMatch(/use shop too: nightly.*\+ secrets: "KEY".*tollgate env save/s);
  const saved = await tollgate.get('/v1/environments/shop');
  expect(saved).toMatchObject({ version: 1, config: { secrets: [] } });
  const { data } = await tollgate.get('/v1/sessions');
  expect(data.map((each) => each.environment_id).sort()).toEqual([saved.id, null]);
});

sqliteTest('env save replaces only a version that the file has seen', async () => {
  const { tollgate, personWith } = await startWithKey();
  const ada = personWith(TOML);
  await ada.type('env save');
  ada.write(WITH_KEY);
  expect((await ada.type('env save')).stdout).toContain('version 2');
  await tollgate.post('/v1/environments', { ...PLAIN, network: { allow: ['b.example'] } });
  expect(await ada.type('env save')).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/\+ secrets: "KEY"\n- network.allow: "b.example"\n.*--force/),
  });
  ada.write((await ada.type('env show shop')).stdout.replace('b.example', 'c.example'));
  expect((await ada.type('env save')).stdout).toContain('version 4');
});

sqliteTest(
  'a session starts from just the version that was seen, and only an admin brings a file',
  async () => {
    const { tollgate } = await startWithKey();
    await tollgate.post('/v1/environments', PLAIN);
    await tollgate.post('/v1/environments', { ...PLAIN, secrets: ['KEY'] });
    const member = tollgate.as((await tollgate.post('/v1/api_keys', { name: 'm', kind: 'member' })).key);
    const start = async (api, body) => (await api.call('POST', '/v1/sessions', body)).body;
    expect((await start(member, { environment_id: 'shop', environment_version: 1 })).error).toMatchObject({
      code: 'version_conflict',
      current_version: 2,
    });
    expect((await start(member, { environment: PLAIN })).error.code).toBe('permission_denied');
    expect((await start(tollgate, { environment: PLAIN, environment_id: 'shop' })).error.param).toBe(
      'environment',
    );
    expect((await tollgate.get('/v1/sessions')).data).toEqual([]);
    const { id } = await start(member, { environment_id: 'shop', environment_version: 2 });
    expect(await member.get(`/v1/sessions/${id}/environment`)).toMatchObject({ secrets: ['KEY'] });
  },
);

test('of two saves from one version, one wins and the other gets the difference', async () => {
  const { tollgate } = await startWithKey();
  await tollgate.post('/v1/environments', PLAIN);
  const trigger = await tollgate.post('/v1/triggers', {
    environment_id: 'shop',
    cron: '@daily',
    prompt: 'Go',
  });
  const webhook = await tollgate.post('/v1/webhooks', { url: 'https://a.example/' });
  const skill = (word) =>
    `# Look\n\nLook it up.\n\n## Requests\n\n- look it up\n\n## Steps\n\n1. \`COMPOSIO_SEARCH_WEB\` for ${word}\n`;
  await tollgate.post('/v1/skills', skill('it'));
  const base_version = 1;
  const saves = {
    environment: (model) =>
      tollgate.call('POST', '/v1/environments?base_version=1', { ...PLAIN, env: { model } }),
    trigger: (prompt) => tollgate.call('PATCH', `/v1/triggers/${trigger.id}`, { prompt, base_version }),
    webhook: (word) =>
      tollgate.call('PATCH', `/v1/webhooks/${webhook.id}`, { url: `https://${word}.example/`, base_version }),
    skill: (word) => tollgate.call('POST', '/v1/skills?base_version=1', skill(word)),
    secret: (word) =>
      tollgate.call('POST', '/v1/secrets', {
        name: 'KEY',
        value: 'a-new-value',
        bindings: [{ host: `${word}.example` }],
        base_version,
      }),
  };
  const words = ['tea', 'cake'];
  for (const [kind, save] of Object.entries(saves)) {
    const replies = await Promise.all(words.map(save));
    const won = replies.findIndex(({ status }) => status < 300);
    expect(replies[1 - won].body.error, kind).toMatchObject({
      code: 'version_conflict',
      current_version: 2,
      message: expect.stringMatching(`\n- .*${words[won]}.*\n\\+ .*${words[1 - won]}`),
    });
    if (kind !== 'secret') expect((await save(words[won])).body.version, kind).toBe(2);
  }

  const { id } = await tollgate.delete('/v1/environments/shop');
  await tollgate.post('/v1/environments', PLAIN);
  const stale = { ...PLAIN, secrets: ['KEY'] };
  expect((await tollgate.call('POST', `/v1/environments?base_version=1&base_id=${id}`, stale)).status).toBe(
    409,
  );
  await tollgate.delete('/v1/secrets/KEY');
  expect((await saves.secret('tea')).status).toBe(404);
});

sqliteTest("a refusal's advice works in the same session, or says that it takes a new one", async () => {
  const host = await startHost('b.example');
  const { tollgate } = await startWithKey({ hosts: [host] });
  const session = await tollgate.newSession({ secrets: ['KEY'], tools: { composio: { toolkits: [] } } });
  expect((await session.curl('https://b.example/')).body).toMatch(/network.allow.*takes a new session/);
  const filtered = await session.execute([{ tool_slug: 'GITHUB_GET_THE_AUTHENTICATED_USER', arguments: {} }]);
  expect(JSON.stringify(filtered)).toContain('takes a new session');

  const withKey = () => session.curl('-H "x-key: $KEY" https://b.example/');
  expect((await withKey()).body).toMatch(/gets at once: tollgate secrets set KEY --host HOST --header NAME/);
  await tollgate.delete('/v1/secrets/KEY');
  expect((await withKey()).body).toContain('once it is stored again');
  const bindings = [{ host: 'b.example', header: 'x-key' }];
  await tollgate.post('/v1/secrets', { name: 'KEY', value: 'the-real-value', bindings });
  await withKey();
  expect(host.requests).toMatchObject([{ headers: { 'x-key': 'the-real-value' } }]);
});
