// Runs on PostgreSQL too.
import { expect, test } from 'vitest';
import { Tollgate } from '../../src/client/index.ts';
import { ACCOUNTS, json } from '../support/accounts.ts';
import { startHost } from '../support/hosts.ts';
import { connectByOAuth, startWithScriptedProvider } from '../support/oauth.ts';

test("an OAuth app keeps its secret when edited, and its removal revokes its accounts' tokens or names them", async () => {
  const revoker = await startHost(undefined, ({ body }, response) =>
    json(response, body.includes('token-2') ? 503 : 200, {}),
  );
  const { tollgate, script } = await startWithScriptedProvider({ revoke_url: `http://${revoker.address}` });
  const { oauthApps } = new Tollgate({ url: tollgate.url, apiKey: tollgate.key });
  const { id } = await oauthApps.create('gmail', { client_id: 'a-typo', client_secret: 'the-secret' });
  await oauthApps.update(id, { client_id: 'mistyped-again' });
  await oauthApps.update(id, { client_id: 'ours', client_secret: '' });

  let issued = 0;
  script.token = ({ client_id, client_secret }) =>
    client_id === 'ours' && client_secret === 'the-secret'
      ? [200, { access_token: `token-${++issued}` }]
      : [401, { error: 'invalid_client' }];
  const accounts = [await connectByOAuth(tollgate), await connectByOAuth(tollgate)];
  expect(accounts).toMatchObject([{ status: 'ACTIVE' }, { status: 'ACTIVE' }]);

  expect(await oauthApps.delete(id)).toMatchObject({
    accounts_deleted: 2,
    accounts_revoked: 1,
    not_revoked: [
      {
        account_id: accounts[1].account_id,
        user_name: 'ada@example.com',
        message: expect.stringContaining('until you revoke it'),
      },
    ],
  });
  expect(revoker.requests.map(({ body }) => body).sort()).toEqual(
    [1, 2].map((number) => `token=token-${number}&client_id=ours&client_secret=the-secret`),
  );
  expect([(await tollgate.get(ACCOUNTS)).data, await oauthApps.list()]).toEqual([[], []]);
});
