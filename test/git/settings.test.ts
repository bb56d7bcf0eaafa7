// Runs on PostgreSQL too.
import { expect, test } from 'vitest';
import { startForge } from '../support/forge.ts';
import { startTollgate } from '../support/server.ts';

const url = 'https://git.example/acme/shop';

test('a repository is checked when it is saved, and its secret again when it is used', async () => {
  const forge = await startForge('git.example', 'acme/shop', { 'a.txt': 'one\n' });
  forge.token = 'the-token-of-this-forge';
  const tollgate = await startTollgate({ hosts: [forge] });
  await tollgate.post('/v1/secrets', { name: 'OPENAI_API_KEY', value: 'a-key-for-another-host' });
  await tollgate.post('/v1/secrets', { name: 'TOKEN', value: forge.token });

  for (const [repositories, param, words] of [
    [[{ url: 'https://me:password@git.example/acme/shop' }], '[0].url', 'no user name or password'],
    [[{ url: `${url}/../other` }], '[0].url', 'the URL of a repository'],
    [[{ url, ref: '--upload-pack=id' }], '[0].ref', 'a name that git takes'],
    [[{ url, path: 'a/../..' }], '[0].path', 'a folder in the working folder'],
    [[{ url }, { url: 'git@git.example:ACME/shop.git' }], '[1].url', 'listed twice'],
    [[{ url }, { url: 'https://git.example/other/shop' }], '[1].path', 'another repository lies'],
    [[{ url, submodules: ['https://other.example/acme/lib'] }], '[0].submodules', 'not on git.example'],
    [[{ url, secret: 'OPENAI_API_KEY' }], '[0].secret', 'bound to other hosts'],
    [[{ url, secret: 'NONE' }], '[0].secret', 'tollgate secrets set NONE'],
    [[{ url: 'http://git.example/acme/shop', secret: 'TOKEN' }], '[0].url', 'over plain HTTP'],
  ]) {
    const { body } = await tollgate.call('POST', '/v1/environments', {
      name: 'a',
      harness: 'codex',
      repositories,
    });
    expect(body.error).toMatchObject({
      param: `repositories${param}`,
      message: expect.stringContaining(words),
    });
  }

  await tollgate.post('/v1/secrets', {
    name: 'WORK',
    value: 'a-token',
    bindings: [{ host: 'api.acme.ghe.com' }],
  });
  const session = await tollgate.newSession({
    secrets: ['WORK'],
    repositories: [{ url: `${url}.git/`, secret: 'TOKEN' }],
  });
  const { stdout } = await session.sh(`
    git checkout -qb fix; git push -q; git commit -q --allow-empty -m Fix; git push -q
    [ "$GH_TOKEN" = "$WORK" ] && echo $GH_HOST`);
  expect(stdout).toBe('acme.ghe.com\n');
  expect((await tollgate.get(`${session.path}/branches`)).data).toMatchObject([{ name: 'fix' }]);
  await tollgate.post('/v1/secrets', {
    name: 'TOKEN',
    value: forge.token,
    bindings: [{ host: 'other.example' }],
  });
  expect((await session.sh('git fetch')).stderr).toMatch(/^remote: .*TOKEN is bound to other hosts/);
});
