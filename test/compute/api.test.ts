import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { describe, expect, onTestFinished, test } from 'vitest';
import { agentOf, configWith, deploy, makeModel, volumesOf } from '../support/compute.ts';
import { readTable } from '../support/database.ts';
import { startTollgate } from '../support/server.ts';

const COMPUTE_PATH = /^\/v1\/(me$|gpu|cost|regions|datasets|training_jobs|models|deployments)/;

async function computeOperations(tollgate) {
  const { paths } = await tollgate.get('/openapi.json');
  return Object.entries(paths)
    .filter(([path]) => COMPUTE_PATH.test(path))
    .flatMap(([path, methods]) =>
      Object.entries(methods).map(([method, operation]) => ({
        method: method.toUpperCase(),
        path,
        ...operation,
      })),
    );
}

async function connect({ url, key }, options) {
  const client = new Client({ name: 'test', version: '1' }, options);
  const requestInit = { headers: { authorization: `Bearer ${key}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL('/mcp', url), { requestInit }));
  onTestFinished(() => client.close());
  async function call(name, args) {
    const { content, isError } = await client.callTool({ name, arguments: args });
    return { isError, size: content[0].text.length, body: JSON.parse(content[0].text) };
  }
  return { client, call };
}

describe('a dataset', () => {
  async function upload({ url, key }, ...fields) {
    const body = new FormData();
    for (const field of fields) body.append(...field);
    const reply = await fetch(`${url}/v1/datasets`, { method: 'POST', headers: { 'x-api-key': key }, body });
    return { status: reply.status, ...(await reply.json()) };
  }
  const file = (text) => ['file', new Blob([text]), 'tickets.jsonl'];

  test('is uploaded as a form, with its name before the file, after it or left out', async () => {
    const tollgate = await startTollgate();
    const rows = file('{"text":"some words"}\r\n'.repeat(50_000));
    const stored = { status: 201, num_rows: 50_000, size_bytes: 1_100_000 };
    expect(await upload(tollgate, ['name', 'é'], rows)).toMatchObject({ ...stored, name: 'é' });
    expect(await upload(tollgate, file('{}'), ['name', 'b'])).toMatchObject({ name: 'b' });
    expect(await upload(tollgate, file('{}'))).toMatchObject({ name: 'tickets' });
  });

  test('that is bad, too large or cut off is refused with the cause, and leaves nothing', async () => {
    const tollgate = await startTollgate({
      config: { limits: { dataset_bytes: 1_000_000, json_values: 50 } },
    });
    const post = async (...args) => (await tollgate.call('POST', '/v1/datasets', ...args)).body;
    const form = { 'content-type': 'multipart/form-data; boundary=b' };
    const start = '--b\r\ncontent-disposition: form-data; name="file"; filename="a"\r\n\r\n';
    for (const [{ error }, message] of [
      [await upload(tollgate, file(`{}\n{\n${'{}\n'.repeat(200_000)}`)), 'line 2 is not a JSON object'],
      [await upload(tollgate, ['name', 'a']), 'file is missing'],
      [await upload(tollgate, file('{}'), file('{}')), 'file is given twice'],
      [await upload(tollgate, file('{}'), ['nmae', 'a']), 'Did you mean "name"?'],
      [await post(`${start}{}\n{}\n`, form), 'cut off'],
      [await post('{}', { 'content-type': 'multipart/form-data' }), 'The form is broken'],
      [await post({ name: 'a', rows: Array(50).fill({}) }), 'can also be sent as a JSONL file'],
      [await post({ name: 'a', rows: [{}, 'text'] }), 'rows[1] must be a table'],
      [
        await post(new Blob([start, `{"a":"${'x'.repeat(999)}"}\n`.repeat(1100)]).stream(), form),
        'limits.dataset_bytes',
      ],
    ]) {
      expect(error.message).toContain(message);
    }
    expect([volumesOf(tollgate), await readTable(tollgate, 'loose_volumes')]).toEqual([[], []]);
  });
});

test("another workspace's ids and names are 404 on every route, and its lists are empty", async () => {
  const tollgate = await startTollgate({ config: configWith({}, { running_deployments: 0 }) });
  const model = await tollgate.get(`/v1/models/${await makeModel(tollgate, 'a')}`);
  const ids = {
    models: [model.id, model.name],
    training_jobs: [model.training_job_id],
    datasets: [(await tollgate.post('/v1/datasets', { name: 'a', rows: [{}] })).id, 'a'],
    deployments: [(await deploy(tollgate, model.id)).id, 'bot'],
  };
  const stranger = tollgate.as((await tollgate.post('/v1/workspaces', { name: 'other' })).api_key.key);
  const operations = (await computeOperations(tollgate)).filter(({ path }) => path.includes('{id}'));
  expect(operations).toHaveLength(16);
  for (const { method, path, requestBody } of operations) {
    for (const id of ids[path.split('/')[2]]) {
      const reply = await stranger.call(
        method,
        path.replace('{id}', id),
        requestBody && { messages: [{ role: 'user' }] },
      );
      expect(reply.status, `${method} ${path}`).toBe(404);
    }
  }
  await expect(deploy(stranger, model.id)).rejects.toThrow('404');
  const job = { script: { entrypoint: 'true' }, dataset_id: ids.datasets[0] };
  expect((await stranger.call('POST', '/v1/training_jobs', job)).status).toBe(404);
  for (const collection of Object.keys(ids))
    expect((await stranger.get(`/v1/${collection}`)).data).toEqual([]);
});

describe('the MCP server', () => {
  test('has a tool for each route that a session key may use, and for no other', async () => {
    const tollgate = await startTollgate();
    const [open, closed] = [true, false].map(
      (isOpen) => (operation) => operation['x-key-kinds'].includes('session_key') === isOpen,
    );
    const operations = await computeOperations(tollgate);
    expect(
      operations
        .filter(closed)
        .map(({ operationId }) => operationId)
        .sort(),
    ).toEqual([
      'deleteDataset',
      'deleteModel',
      'downloadModel',
      'getDeploymentLogs',
      'listDeploymentEgress',
      'listTrainingJobEgress',
    ]);
    for (const options of [undefined, { versionNegotiation: { mode: 'auto' } }]) {
      const { tools } = await (await connect(tollgate, options)).client.listTools();
      expect(tools.map(({ name }) => name.replaceAll('_', '')).sort()).toEqual(
        operations
          .filter(open)
          .map(({ operationId }) => operationId.toLowerCase())
          .sort(),
      );
    }
    expect((await tollgate.call('POST', '/mcp', {}, { origin: 'https://elsewhere.example' })).status).toBe(
      403,
    );
  });

  test('gives the answers and the errors that REST gives', async () => {
    const tollgate = await startTollgate({ config: configWith() });
    const agent = await agentOf(tollgate);
    const { call } = await connect(agent);
    const dataset = (await call('create_dataset', { name: 'a', rows: [{ b: 1 }] })).body;
    const script = { entrypoint: 'echo training; cp $VERI_DATA_DIR/* $VERI_OUTPUT_DIR/m.txt' };
    const { id } = (await call('create_training_job', { script, dataset_id: dataset.id })).body;
    expect((await call('get_training_job_logs', { id, wait_seconds: 50 })).body).toEqual({
      text: 'training\n',
      next: 9,
      has_more: false,
      done: true,
      status: 'completed',
    });
    await call('create_deployment', { name: 'bot', model: id, engine: 'text' });
    const chat = { messages: [{ role: 'user', content: 'hello' }], top_p: 1 };
    const answer = (await call('create_chat_completion', { id: 'bot', ...chat, stream: true })).body;
    expect(answer.choices[0].message.content).toBe('{"b":1}');
    await call('stop_deployment', { id: 'bot' });
    await tollgate.patch(agent.session.path, { budget_usd: 0 });

    for (const [tool, args, method, path, status] of [
      ['get_me', {}, 'GET', '/v1/me', 200],
      ['list_datasets', {}, 'GET', '/v1/datasets', 200],
      ['get_training_job', { id }, 'GET', `/v1/training_jobs/${id}`, 200],
      ['estimate_cost', { duration_minutes: 30 }, 'GET', '/v1/cost/estimate?duration_minutes=30', 200],
      ['estimate_cost', { duration_minutes: null }, 'GET', '/v1/cost/estimate', 200],
      ['get_training_job_logs', { id, tail: null }, 'GET', `/v1/training_jobs/${id}/logs?follow=false`, 200],
      ['estimate_cost', { gpu_typ: 'cpu' }, 'GET', '/v1/cost/estimate?gpu_typ=cpu', 400],
      ['get_model', { id: 'none' }, 'GET', '/v1/models/none', 404],
      ['wake_deployment', { id: 'bot' }, 'POST', '/v1/deployments/bot/wake', 402],
      ['create_training_job', { script }, 'POST', '/v1/training_jobs', 402],
    ]) {
      const rest = await agent.call(method, path, method === 'POST' ? args : undefined);
      const { body, isError } = await call(tool, args);
      expect([rest.status, isError], tool).toEqual([status, status !== 200]);
      expect(body).toEqual(isError ? { status, ...rest.body } : rest.body);
    }
  });

  test('turns a list that is too long into a shorter page', async () => {
    const tollgate = await startTollgate({
      config: { limits: { tool_result_chars: 3000 }, compute: { running_jobs: 0 } },
    });
    const { call } = await connect(tollgate);
    const ids = [];
    for (let count = 0; count < 4; count++) {
      ids.unshift((await call('create_training_job', { script: { entrypoint: 'x'.repeat(9000) } })).body.id);
    }
    const first = await call('list_training_jobs', {});
    expect(first.size).toBeLessThan(3000);
    const second = await call('list_training_jobs', { after: first.body.data.at(-1).id });
    expect([first.body.has_more, second.body.has_more]).toEqual([true, false]);
    expect([...first.body.data, ...second.body.data].map(({ id }) => id)).toEqual(ids);
  });
});
