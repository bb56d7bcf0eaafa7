import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { figure, target } from '../bench/support/report.ts';
import { checkBooks } from './crashes/books.ts';
import { newSession, setUpAgents } from './support/agent.ts';
import { runBatch } from './support/api.ts';
import { readOf, startApp } from './support/app.ts';
import { end } from './support/clean-up.ts';
import { claim } from './support/report.ts';
import { install } from './support/server.ts';

// One app misbehaves in every way for some sessions, while another session keeps calling the same app.

const BATCH = 20;
const JSON_HEAD = 'HTTP/1.1 200 OK\r\ncontent-type: application/json\r\n';

/** What the app does with the socket, and what the agent must then be told. */
const FAULTS = {
  silence: [() => {}, /did not answer in time/],
  dripping: [
    (socket) => {
      socket.write(`${JSON_HEAD}content-length: 100000\r\n\r\n`);
      const drip = setInterval(() => socket.write(' '), 1000);
      socket.on('close', () => clearInterval(drip));
    },
    /did not answer in time/,
  ],
  reset: [(socket) => socket.resetAndDestroy(), /closed the connection/],
  hangUp: [(socket) => socket.end(), /closed the connection/],
  halfAReply: [
    (socket) => socket.end(`${JSON_HEAD}content-length: 1000\r\n\r\n{"id":`),
    /closed the connection/,
  ],
  noise: [(socket) => socket.end(randomBytes(5000)), /did not answer in valid HTTP/],
  brokenChunks: [
    (socket) => socket.end(`${JSON_HEAD}transfer-encoding: chunked\r\n\r\nzz\r\n`),
    /did not answer in valid HTTP/,
  ],
  endlessHeader: [
    (socket) => socket.end(`${JSON_HEAD}x-filler: ${'a'.repeat(2 ** 20)}`),
    /did not answer in valid HTTP/,
  ],
  brokenJson: [
    (socket) => socket.end(`${JSON_HEAD}connection: close\r\n\r\n{"id": 1, "name`),
    /does not have the form/,
  ],
  deepJson: [
    (socket) => socket.end(`${JSON_HEAD}connection: close\r\n\r\n${'['.repeat(1e5)}${']'.repeat(1e5)}`),
    /does not have the form/,
  ],
  errorPage: [
    (socket) => socket.end('HTTP/1.1 502 Bad Gateway\r\nconnection: close\r\n\r\n<h1>Oops</h1>'),
    /answered 502/,
  ],
};

const app = await startApp(({ repo }, { socket }) => {
  FAULTS[repo]?.[0](socket);
  return repo in FAULTS;
});
const installation = install({ config: app.config });
const server = await installation.serve();
await setUpAgents(server);

async function suffer([fault, [, expected]]) {
  const { id, tool_session_id } = await newSession(server);
  const { data } = await runBatch(server, tool_session_id, Array(BATCH).fill(readOf(id, fault)));
  const unclear = data.results
    .filter(({ error }) => !expected.test(error))
    .map((item) => `${fault}: ${item.error}`);
  const { error } = await runBatch(server, tool_session_id, [readOf(id)]);
  const { tool_calls } = await server.get(`/v1/sessions/${id}`);
  return {
    unclear,
    stuck: error ? `${fault}: ${error}` : [],
    miscounted: tool_calls === BATCH + 1 ? [] : `${fault}: ${tool_calls}`,
  };
}

const bystander = await newSession(server);
const startedAt = performance.now();
let outcomes = null;
const suffering = Promise.all(Object.entries(FAULTS).map(suffer)).then((all) => {
  outcomes = all;
});
const [times, failures] = [[], []];
for (; !outcomes; await Promise.race([sleep(200), suffering])) {
  const sentAt = performance.now();
  const { error } = await runBatch(server, bystander.tool_session_id, [readOf(bystander.id)]);
  times.push(performance.now() - sentAt);
  if (error) failures.push(error);
}

figure('kinds of fault', outcomes.length);
target('the longest wait for an error', (performance.now() - startedAt) / 1000, { atMost: 130, unit: 's' });
claim(
  'each call failed with its cause',
  outcomes.flatMap(({ unclear }) => unclear),
);
claim(
  'each was counted once',
  outcomes.flatMap(({ miscounted }) => miscounted),
);
claim(
  "the session's next call ran",
  outcomes.flatMap(({ stuck }) => stuck),
);
figure("another session's calls meanwhile", times.length);
claim('none of them failed', failures);
target('the slowest of them', Math.max(...times) / 1000, { atMost: 5, unit: 's' });
claim('the server logged no error', installation.loggedErrors());
await checkBooks(server, app);
await end();
