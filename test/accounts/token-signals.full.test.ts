import { stringify } from 'smol-toml';
import { expect, test } from 'vitest';
import { ACCOUNTS, json } from '../support/accounts.ts';
import { newUser } from '../support/cli.ts';
import { startHost } from '../support/hosts.ts';
import { tokens } from '../support/oauth.ts';
import { writeFiles } from '../support/scratch.ts';

test('no signal but SIGKILL loses a refresh, and the next server repeats that one at once', async () => {
  const asked = [];
  const provider = await startHost(undefined, ({ url, body }, response) => {
    if (url !== '/token') return json(response, 200, { emailAddress: 'ada@example.com' });
    asked.push({ token: new URLSearchParams(body).get('refresh_token'), response });
  });
  /** Each new access token is due at once. */
  const answer = (generation) => json(asked.at(-1).response, 200, tokens(generation, 0.001));
  const untilAsked = (times) => expect.poll(() => asked).toHaveLength(times);
  const user = newUser();
  const origin = `http://${provider.address}`;
  const gmail = { base_url: origin, token_url: `${origin}/token`, client_id: 'app' };
  writeFiles(user.dataDir, { 'tollgate.toml': stringify({ toolkits: { gmail } }) });

  const first = await user.serve();
  await first.api.post(`${ACCOUNTS}/gmail/connect`, {
    auth_scheme: 'OAUTH2',
    credentials: { ...tokens(1), expires_in: '0.001' },
  });
  const user_id = (await first.api.get('/v1/me')).workspace.id;
  const call = ({ api }) =>
    api.post('/api/v3/tools/execute/GMAIL_GET_PROFILE', { user_id, arguments: {} }).catch(() => {});
  void call(first);
  await untilAsked(1);
  first.child.kill('SIGKILL');
  await first.done;

  // Nobody calls this one. Ctrl-C is pressed until it has been heard twice.
  const second = await user.serve();
  await untilAsked(2);
  await pressUntilWaiting(second);
  answer(2);
  expect((await second.done).code).toBe(130);

  const command = user.start(['tools', 'run', 'GMAIL_GET_PROFILE']);
  await untilAsked(3);
  await pressUntilWaiting(command);
  answer(3);
  await command.done;

  const last = user.start(['tools', 'run', 'GMAIL_GET_PROFILE']);
  await untilAsked(4);
  json(asked[3].response, 200, tokens(4));
  expect((await last.done).stdout).toContain('ada@example.com');
  expect(asked.map(({ token }) => token)).toEqual(['refresh-1', 'refresh-1', 'refresh-2', 'refresh-3']);
});

function pressUntilWaiting({ child, output }) {
  return expect.poll(() => child.kill('SIGINT') && output.stderr).toContain('Storing new tokens first');
}
