import { expect, test } from 'vitest';
import { agentOf, answerIn, configWith, deploy, makeModel, startJob } from '../support/compute.ts';
import { startHost } from '../support/hosts.ts';
import { startTollgate } from '../support/server.ts';

async function setUp() {
  const allow = ['data.example'];
  const host = await startHost('data.example');
  const tollgate = await startTollgate({ hosts: [host], config: configWith({ allow }, { allow }) });
  const logOf = async ({ path }) => (await tollgate.get(`${path}/egress`)).data;
  return { tollgate, host, logOf, agent: await agentOf(tollgate, { network: { allow } }) };
}

test("a job's requests are in its own log, and in that of the session which launched it", async () => {
  const { tollgate, agent, logOf } = await setUp();
  const job = await startJob(
    agent,
    "curl -d x 'https://data.example/up?private'; curl https://paste.example/new",
  );
  const operators = await startJob(tollgate, 'curl https://data.example/other');
  await Promise.all([job.ended(), operators.ended()]);
  const entries = [
    {
      workload_id: job.id,
      method: 'POST',
      host: 'data.example',
      path: '/up',
      verdict: 'allowed',
      status: 200,
    },
    { workload_id: job.id, host: 'paste.example', verdict: 'refused', code: 'host_not_allowed' },
  ];
  expect(await logOf(job)).toMatchObject(entries);
  expect(await logOf(agent.session)).toMatchObject(entries);
  expect(await logOf(operators)).toMatchObject([{ workload_id: operators.id, path: '/other' }]);
});

test("a deployment's requests stay on record for the session that woke it, even if that deletes it", async () => {
  const { tollgate, agent, logOf } = await setUp();
  const deployment = await deploy(tollgate, await makeModel(tollgate, 'text'));
  await deployment.act('stop');
  await agent.post(`${deployment.path}/wake`);
  expect(answerIn(await deployment.say('https://data.example/image', agent))).toBe('ok');
  const entries = [{ workload_id: deployment.id, path: '/image', status: 200 }];
  expect(await logOf(deployment)).toMatchObject(entries);
  await agent.delete(deployment.path);
  expect(await logOf(agent.session)).toMatchObject(entries);
});

test('an upload that is given up half way is on record, since its start has left', async () => {
  const { agent, host, logOf } = await setUp();
  // Answers nothing, and takes what it is sent.
  const arrived = new Promise((resolve) =>
    host.server
      .removeAllListeners('request')
      .on('request', (request) => request.on('error', () => {}).once('data', resolve)),
  );
  await agent.session.start('(echo start; sleep 100) | curl -T - -H expect: https://data.example/half');
  await arrived;
  await agent.session.act('interrupt');
  await expect.poll(() => logOf(agent.session)).toMatchObject([{ method: 'PUT', path: '/half' }]);
});
