import { expect, test } from 'vitest';
import { AppRefusal } from '../../toolkit/app.ts';
import { Call } from './call.ts';
import { fetchThroughApp } from './streamable-http.ts';

const call = { method: 'POST', body: JSON.stringify({ method: 'tools/call', id: 1 }) };
const resume = { method: 'GET', headers: { 'last-event-id': '1' } };

/** The failure of a client that sends `requests`, of which the server answers the last with 404. */
function failureOf(...requests) {
  let left = requests.length;
  async function app() {
    if (--left > 0) return { status: 200, headers: {}, body: '' };
    throw new AppRefusal('No such session.', { status: 404, headers: {}, body: null });
  }
  return new Call({ app }, 'Shop')
    .run(async () => {
      for (const request of requests) await fetchThroughApp('', request);
      throw new Error('The client gives up');
    })
    .catch((error) => error);
}

test('a session that is lost before a call is a refusal, after which the call may be sent again', async () => {
  expect(await failureOf(call)).toBeInstanceOf(AppRefusal);
});

test('a session that is lost during a call is no refusal, since the tool may have run', async () => {
  const failure = await failureOf(call, resume);
  expect(failure).not.toBeInstanceOf(AppRefusal);
  expect(failure.message).toContain('may have run');
});
