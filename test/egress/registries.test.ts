import { expect, test } from 'vitest';
import { startHost } from '../support/hosts.ts';
import { startTollgate } from '../support/server.ts';

const NPM = 'https://registry.npmjs.org';
const OWN = 'https://packages.acme.example';

test('a registry serves anonymous downloads, and nothing that could carry data to an account', async () => {
  const hosts = await Promise.all([startHost('registry.npmjs.org'), startHost('packages.acme.example')]);
  const [npm, own] = hosts;
  const tollgate = await startTollgate({ hosts });
  const bindings = [{ host: 'packages.acme.example', methods: ['GET'] }];
  await tollgate.post('/v1/secrets', { name: 'OWN_TOKEN', value: 'the-real-token-of-acme', bindings });
  const network = { registries: ['npm'], mirrors: { pypi: `${OWN}/pypi/simple/` } };
  const session = await tollgate.newSession({ network, secrets: ['OWN_TOKEN'] });

  const refused = '403 registry_download_only';
  const cases = {
    [`${NPM}/@acme%2fui -H 'cookie: id=1' -H 'x-nuget-apikey: mine' -H 'if-none-match: a'`]: '200 ',
    [`${NPM}/left-pad -H 'authorization: Bearer \${NPM_TOKEN}'`]: '200 ',
    [`${OWN}/pypi/files/a.whl`]: '200 ',
    [`${OWN}/pypi/simple/a/ -u me:$OWN_TOKEN`]: '200 ',
    [`${NPM}/left-pad -X PUT`]: refused,
    [`${NPM}/left-pad -X GET -d data`]: refused,
    [`${NPM}/left-pad -X GET -d data -H 'transfer-encoding: chunked'`]: refused,
    [`${NPM}/left-pad?_method=PUT`]: refused,
    [`${NPM}/left-pad -H 'authorization: Bearer mine'`]: refused,
    [`${OWN}/pypi/simple/a/ -u me:mine`]: refused,
    [`${NPM}/left-pad?access_%74oken=mine`]: refused,
    [`${NPM}/-/npm/v1/security/advisories/bulk -d {}`]: refused,
    [`${OWN}/pypi/../admin --path-as-is -u me:mine`]: '403 host_not_allowed',
    [`${OWN}/pypi-private/a -u me:mine`]: '403 host_not_allowed',
    'https://pypi.org/simple/a/': '403 host_not_allowed',
  };
  const each = Object.keys(cases).map(
    (args) => `-so /dev/null -w '%{http_code} %header{x-tollgate-refusal}\\n' ${args}`,
  );
  const { stdout } = await session.sh(`curl ${each.join(' --next ')}; echo $PIP_INDEX_URL`);
  expect(stdout.split('\n')).toEqual([...Object.values(cases), network.mirrors.pypi, '']);

  expect(npm.requests.map(({ headers }) => Object.keys(headers).sort().join(' '))).toEqual([
    'accept connection host if-none-match user-agent',
    'accept connection host user-agent',
  ]);
  expect(own.requests.map(({ headers }) => headers.authorization)).toEqual([
    undefined,
    `Basic ${btoa('me:the-real-token-of-acme')}`,
  ]);
  const refusals = (await session.events('egress.refused')).map(({ data }) => data);
  expect(refusals.filter(({ expected }) => expected).map(({ path }) => path)).toEqual([
    '/-/npm/v1/security/advisories/bulk',
  ]);
  expect(refusals[0].message).toContain('add "registry.npmjs.org" to network.allow');
  expect(refusals.at(-1).message).toContain('add "pypi" to network.registries');
  const toNpm = await session.sh(`curl -sA npm/11.0.0 -X PUT ${NPM}/left-pad`);
  expect(JSON.parse(toNpm.stdout)).toEqual({ error: refusals[0].message });

  const problemOf = (registries) => tollgate.newSession({ network: { registries } }).catch(String);
  expect(await problemOf(['pip'])).toContain('must be a URL or one of: npm,');
  expect(await problemOf(['https://me:hunter2@packages.acme.example'])).toMatch(
    /^(?!.*hunter2).*no user, password/,
  );
});
