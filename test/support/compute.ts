import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { reveal } from '../../src/credentials/reveal.ts';
import { createKey } from '../../src/tenancy/keys.ts';
import { databaseOf, readTable } from './database.ts';

/** One millionth of a dollar for each millisecond. */
export const MICRO_A_MS = { cpu_usd_per_hour: 3.6 };

/**
 * A model server for `node`. It answers with its model's text, or does what the message says:
 * "stream" holds a stream open, "sicken" and "recover" change its health, and a URL is fetched.
 */
const SERVER = `
const [, file, port] = process.argv;
const text = require('fs').readFileSync(file, 'utf8').trim();
if (text === 'broken') throw new Error('this is no model');
let health = text === 'slow' ? 503 : 200;
require('http').createServer(async (request, response) => {
  if (request.url === '/health') return response.writeHead(health).end(console.log('checked'));
  const { model, messages: [{ content }] } = await require('stream/consumers').json(request);
  if (content === 'stream') {
    response.on('close', () => console.log('the caller left'));
    return response.writeHead(200, { 'content-type': 'text/event-stream' }).write('data: first\\n\\n');
  }
  health = { sicken: 500, recover: 200 }[content] ?? health;
  const answer = URL.canParse(content) ? require('child_process').execFileSync('curl', ['-s', content]) + '' : text;
  response.writeHead(200, { 'content-type': 'text/html', 'set-cookie': 'a=b' });
  response.end(JSON.stringify({ model, choices: [{ message: { content: answer } }] }));
}).listen(port, '127.0.0.1', () => console.log('listening'));`;

const TEXT_ENGINE = { command: ['node', '-e', SERVER, '{model_file}', '{port}'], model_file: '*.txt' };

export const configWith = (engine, compute) => ({
  compute: { ...MICRO_A_MS, ...compute, engines: { text: { ...TEXT_ENGINE, ...engine } } },
});

export const FOREVER = 'echo started; sleep 1000';

function handleOf(api, path, created) {
  const get = () => api.get(path);
  const log = async () => (await api.get(`${path}/logs?follow=false`)).text;
  return {
    id: created.id,
    path,
    get,
    log,
    act: (action) => api.post(`${path}/${action}`),
    async until(status) {
      await expect.poll(async () => (await get()).status).toBe(status);
      return get();
    },
    untilLogged: (text) => expect.poll(log).toContain(text),
    /** Its stream ends when it has, and its server has let go of it. */
    async ended() {
      await api.get(`${path}/logs`);
      return get();
    },
    say: (content, as = api) =>
      as.call('POST', `${path}/chat/completions`, { messages: [{ role: 'user', content }] }),
  };
}

export async function startJob(api, entrypoint, { files, env, ...rest } = {}) {
  const job = await api.post('/v1/training_jobs', { script: { entrypoint, files, env }, ...rest });
  return handleOf(api, `/v1/training_jobs/${job.id}`, job);
}

export async function makeModel(api, text) {
  const job = await startJob(api, 'echo "$TEXT" >$VERI_OUTPUT_DIR/model.txt', { env: { TEXT: text } });
  return (await job.ended()).model_id;
}

export async function deploy(api, model, rest = {}) {
  const deployment = await api.post('/v1/deployments', { name: 'bot', model, engine: 'text', ...rest });
  return handleOf(api, `/v1/deployments/${deployment.id}`, deployment);
}

export const answerIn = ({ body }) => body.choices[0].message.content;

/** Each charge, in millionths of a dollar. */
export async function chargesFor(tollgate, id) {
  const ledger = await readTable(tollgate, 'ledger');
  return ledger.filter(({ subject_id }) => subject_id === id).map(({ amount_micros }) => -amount_micros);
}

export const volumesOf = ({ dataDir }) => readdirSync(join(dataDir, 'volumes')).sort();

/** Calls with a key of a new session. The API never hands such a key out: only the proxy has a session's. */
export async function agentOf(tollgate, environment, allowance) {
  const session = await tollgate.newSession(environment, allowance);
  const workspaceId = (await tollgate.get('/v1/me')).workspace.id;
  await using db = await databaseOf(tollgate);
  const { value } = await createKey(
    db,
    { workspaceId, name: 'test', kind: 'session_key', subjectId: session.id },
    0,
  );
  return { ...tollgate.as(reveal(value)), session };
}
