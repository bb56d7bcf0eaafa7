import { createHmac } from 'node:crypto';
import { request } from 'undici';
import { expect } from 'vitest';
import { GITHUB_TOKEN, REPO, startHost } from './hosts.ts';

export const ISSUE_ADDED = { trigger_slug: 'GITHUB_ISSUE_ADDED_EVENT', trigger_config: REPO };

/** A webhook receiver at https://NAME/in, or with a null name on plain HTTP. `status` is what it answers, and can be changed. */
export async function startReceiver(name = 'receiver.example') {
  const receiver = { status: 200, accepted: [] };
  const host = await startHost(name, (request, response) => {
    if (receiver.status === 'never') return;
    if (receiver.status === 'cut') return response.destroy();
    if (receiver.status === 200) receiver.accepted.push({ ...request, event: JSON.parse(request.body) });
    response.writeHead(receiver.status, receiver.headers).end('A private reply');
  });
  const origin = name ? `https://${name}` : `http://${host.address}`;
  return Object.assign(receiver, host, { url: `${origin}/in?from=tollgate` });
}

/** Calls the GitHub of `startGitHub` as its user would. */
export async function askGitHub(github, method, path, body) {
  const reply = await request(`https://${github.address}/repos/mona/shop${path}`, {
    method,
    headers: { host: 'api.github.com', authorization: `Bearer ${GITHUB_TOKEN}` },
    body: JSON.stringify(body),
  });
  expect(reply.statusCode).toBeLessThan(300);
  return await reply.body.json();
}

export const openIssue = (github, issue) => askGitHub(github, 'POST', '/issues', issue);

/** An issue in the form that GitHub's webhooks have. */
export function issueNumbered(number, fields) {
  return {
    id: 1_000_000 + number,
    number,
    title: `Issue ${number}`,
    body: null,
    user: { login: 'hubot' },
    created_at: '2030-01-01T00:00:00Z',
    html_url: `https://github.com/mona/shop/issues/${number}`,
    ...fields,
  };
}

/** Tells `tollgate` of a new issue as GitHub would. `inbound` is from POST /v1/inbound_webhooks. */
export function announceIssue(tollgate, inbound, issue, headers) {
  const body = JSON.stringify({ action: 'opened', issue, repository: { full_name: 'mona/shop' } });
  return tollgate.as().call('POST', new URL(inbound.url).pathname, body, {
    'x-github-event': 'issues',
    'x-hub-signature-256': `sha256=${createHmac('sha256', inbound.secret).update(body).digest('hex')}`,
    ...headers,
  });
}

/** A trigger whose agent says its prompt back, unless `environment` gives it another command. */
export async function newTrigger(tollgate, definition, environment) {
  const { name } = await tollgate.post('/v1/environments', {
    name: 'echo',
    harness: 'command',
    command: ['cat'],
    ...environment,
  });
  const made = await tollgate.post('/v1/triggers', { environment_id: name, prompt: 'Go', ...definition });
  const path = `/v1/triggers/${made.id}`;
  const firings = async () => (await tollgate.get(`${path}/firings?limit=1000`)).data.reverse();
  return {
    ...made,
    path,
    firings,
    get: () => tollgate.get(path),
    /** Waits until the firings, oldest first, or their runs have these statuses. */
    async until(...statuses) {
      await expect
        .poll(async () => (await firings()).map((each) => each.run_status ?? each.status))
        .toEqual(statuses);
      return firings();
    },
    runOf: ({ session_id, run_id }) => tollgate.get(`/v1/sessions/${session_id}/runs/${run_id}`),
  };
}
