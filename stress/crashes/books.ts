import pMap from 'p-map';
import { figure, target } from '../../bench/support/report.ts';
import { NO_CAP } from '../support/agent.ts';
import { eventually } from '../support/api.ts';
import { claim, sum } from '../support/report.ts';

const micros = (usd) => Math.round(usd * 1e6);

/** Checks the server's counts against what the app received, and its ledger against its counts. */
export async function checkBooks(api, app) {
  let books = null;
  // Recovery and charging are background work.
  await eventually(async () => {
    books = await readBooks(api);
    return books.unfinished.length + books.mischarged.length === 0;
  }, 45);
  const { sessions, unfinished, mischarged, ledger, balance } = books;
  const against = (isWrong) =>
    sessions
      .filter(isWrong)
      .map(
        ({ id, tool_calls, tool_call_cap }) =>
          `${id}: sent ${app.hitsOf(id)}, counted ${tool_calls}, cap ${tool_call_cap}`,
      );

  const [counted, sent] = [
    sum(sessions.map(({ tool_calls }) => tool_calls)),
    sum(sessions.map(({ id }) => app.hitsOf(id))),
  ];
  figure('sessions', sessions.length);
  // Or the claims below would hold for want of a trial.
  const capped = sessions.filter(({ tool_calls, tool_call_cap }) => tool_calls >= tool_call_cap);
  if (sessions.some(({ tool_call_cap }) => tool_call_cap < NO_CAP)) {
    target('sessions that reached their cap', capped.length, { atLeast: 1 });
  }
  target('tools counted', counted, { atLeast: 1 });
  figure('tools counted and then not sent', counted - sent);
  figure('ledger entries', ledger.length);
  claim(
    'no tool was sent uncounted',
    against(({ id, tool_calls }) => app.hitsOf(id) > tool_calls),
  );
  claim(
    'no count passed its cap',
    against(({ tool_calls, tool_call_cap }) => tool_calls > tool_call_cap),
  );
  claim(
    'each transcript is whole, and adds up to its count',
    (await pMap(sessions, (each) => checkTranscript(api, each), { concurrency: 8 })).flat(),
  );
  claim('each session and job was charged what it used, once', mischarged);
  const total = sum(ledger.map(({ amount_usd }) => micros(amount_usd)));
  claim('the balance is the sum of the ledger', total === balance ? [] : [`${balance} against ${total}`]);
  claim('no work was left hanging, and each session at its cap is paused', unfinished);
}

async function readBooks(api) {
  const [sessions, jobs] = [await api.all('/v1/sessions'), await api.all('/v1/training_jobs')];
  const ledger = await api.all('/v1/billing/transactions');
  const balance = micros((await api.get('/v1/billing/balance')).balance_usd);
  const charges = Map.groupBy(ledger, ({ subject_id, kind }) => `${subject_id} ${kind}`);
  const costs = [
    ...sessions.map(({ id, usage }) => [`${id} tool_calls`, usage.tool_calls_usd]),
    ...sessions.map(({ id, usage }) => [`${id} sandbox`, usage.sandbox_usd]),
    ...jobs.map(({ id, cost_usd }) => [`${id} training_job`, cost_usd]),
  ];
  const mischarged = costs.flatMap(([subject, usd]) => {
    const charged = sum((charges.get(subject) ?? []).map(({ amount_usd }) => -micros(amount_usd)));
    return charged === micros(usd) ? [] : `${subject}: used ${micros(usd)} millionths, charged ${charged}`;
  });
  const isHanging = ({ status, tool_calls, tool_call_cap }) =>
    /starting|queued|provisioning|running/.test(status) || (status === 'idle' && tool_calls >= tool_call_cap);
  const unfinished = [...sessions, ...jobs].filter(isHanging).map(({ id, status }) => `${id} is ${status}`);
  return { sessions, ledger, balance, mischarged, unfinished };
}

async function checkTranscript(api, { id, tool_calls, last_event_seq }) {
  const events = await api.all(`/v1/sessions/${id}/events`, 'seq');
  const counted = sum(
    events.map(({ type, data }) => (type === 'usage' && data.scope === 'tool_call' ? data.count : 0)),
  );
  return counted === tool_calls && events.length === last_event_seq
    ? []
    : `${id}: ${events.length} of ${last_event_seq} events, which count ${counted} of ${tool_calls} tools`;
}
