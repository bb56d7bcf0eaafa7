import { Composio } from '@composio/core';

const [repository, title] = process.argv.slice(2);
const [owner, repo] = repository.split('/');

// Only the address and the key differ from hosted Composio.
const composio = new Composio({
  baseURL: process.env.TOLLGATE_URL ?? 'http://127.0.0.1:4700',
  apiKey: process.env.TOLLGATE_API_KEY,
  // Otherwise the SDK itself calls Composio's and npm's servers.
  allowTracking: false,
  disableVersionCheck: true,
});

// The id is your application's own for its user. Each user has accounts of their own.
const session = await composio.create('user_123', { toolkits: ['github'] });

const { items } = await session.toolkits();
if (!items[0].connection?.isActive) {
  const request = await session.authorize('github');
  console.log(`Connect GitHub at ${request.redirectUrl}`);
  await request.waitForConnection(10 * 60_000);
}

const { data, error } = await session.execute('GITHUB_CREATE_AN_ISSUE', { owner, repo, title });
if (error) throw new Error(error);
console.log(`Opened issue ${data.number}.`);
