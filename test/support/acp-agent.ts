// An agent on the protocol's official SDK, which checks each request against the protocol's schema. A prompt is the
// JSON of what to do, and the first argument, if any, the JSON of what to change in its answer to `initialize`.
import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { Readable, Writable } from 'node:stream';
import { agent, ndJsonStream, RequestError } from '@agentclientprotocol/sdk/unstable';

const MODELS = [
  { value: 'small', name: 'Small' },
  { value: 'large', name: 'Large' },
];
const state = { model: 'small', mcpServers: [] };
const cancelled = Promise.withResolvers();
const chunk = (text) => ({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } });
const configOptions = () => [
  {
    id: 'brain',
    name: 'Model',
    category: 'model',
    type: 'select',
    currentValue: state.model,
    options: MODELS,
  },
];

// It outlives the signal that a stop sends to the whole sandbox, and so shows that it was asked to cancel too.
process.on('SIGTERM', () => {});
console.log('A banner, which is no JSON');

agent({ name: 'scripted' })
  .onRequest('initialize', () => ({
    protocolVersion: 1,
    agentCapabilities: { loadSession: true, mcpCapabilities: { http: true } },
    ...JSON.parse(process.argv[2] ?? '{}'),
  }))
  .onRequest('session/new', ({ params }) => {
    if (process.env.SIGNED_OUT) throw RequestError.authRequired();
    state.mcpServers = params.mcpServers;
    writeFileSync('prompts', '');
    return { sessionId: 'prompts', configOptions: configOptions() };
  })
  .onRequest('session/load', async ({ params: { sessionId }, client }) => {
    if (!existsSync(sessionId)) throw RequestError.resourceNotFound(sessionId);
    await client.notify('session/update', { sessionId, update: chunk('Replayed') });
    return { configOptions: configOptions() };
  })
  .onRequest('session/set_config_option', ({ params }) => {
    if (!MODELS.some(({ value }) => value === params.value))
      throw RequestError.invalidParams('No such model');
    state.model = params.value;
    return { configOptions: configOptions() };
  })
  .onNotification('session/cancel', () => cancelled.resolve())
  .onRequest('session/prompt', async ({ params: { sessionId, prompt }, client }) => {
    const send = (update) => client.notify('session/update', { sessionId, update });
    const { updates = [], ask, wait, forge, crash, answer } = JSON.parse(prompt[0].text);
    appendFileSync(sessionId, '.');
    for (const update of updates) await send(typeof update === 'string' ? chunk(update) : update);
    if (ask) state.permission = await client.request('session/request_permission', { sessionId, ...ask });
    for (const line of forge ?? []) await client.notify('_tollgate/print', line);
    writeFileSync('state', JSON.stringify({ ...state, prompts: readFileSync(sessionId).length }));
    if (crash) process.stderr.write(crash, () => process.exit(3));
    if (wait || crash) {
      await cancelled.promise;
      await send(chunk(' and cancelled'));
    }
    return { stopReason: wait ? 'cancelled' : 'end_turn', ...answer };
  })
  .connect(ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)));
