// Runs on PostgreSQL too.
import { execFileSync } from 'node:child_process';
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { DAY, HOUR, MINUTE } from '../../src/base/clock.ts';
import { processesWith } from '../support/cli.ts';
import { agentOf, chargesFor, FOREVER, MICRO_A_MS, startJob, volumesOf } from '../support/compute.ts';
import { databaseOf, readTable, sqliteTest } from '../support/database.ts';
import { startHost } from '../support/hosts.ts';
import { scratchFolder } from '../support/scratch.ts';
import { manualClock, startTollgate } from '../support/server.ts';

test('a script reads its dataset, and what it writes becomes a model that outlives both', async () => {
  const tollgate = await startTollgate();
  const dataset = await tollgate.post('/v1/datasets', { name: 'sums', rows: [{ n: 2 }, { n: 40 }] });
  const job = await startJob(tollgate, './bin/train.sh', {
    files: {
      'bin/train.sh': `#!/bin/sh
        echo "$EPOCHS epochs"; echo a warning >&2; touch "$VERI_DATA_DIR/x" 2>/dev/null || echo read-only
        cd "$VERI_OUTPUT_DIR"; mkdir in; cp "$VERI_DATA_DIR/data.jsonl" in/seen; chmod u+s in/seen; mkfifo pipe
        ln -s /etc/passwd link; ln -s ../../proc in/out; ln -s /proc "$(printf '\\377')"
        ln -s .. in/top; ln -s in/top/.. chain; ln -s "$PWD/in/seen" latest; chmod 0 in`,
    },
    env: { EPOCHS: 3 },
    dataset_id: 'sums',
    output_name: 'adder',
  });
  const { model_id, ...ended } = await job.ended();
  expect(ended).toMatchObject({
    status: 'completed',
    exit_code: 0,
    dataset_id: dataset.id,
    failure_code: null,
  });
  expect(await job.log()).toMatch(/^3 epochs\na warning\nread-only\n\[tollgate\] Links out .*in\/out.*\n$/);
  expect(await tollgate.get('/v1/models/adder')).toMatchObject({
    id: model_id,
    training_job_id: job.id,
    files: [{ path: 'in/seen', size_bytes: 17 }],
  });
  expect((await tollgate.call('POST', `${job.path}/cancel`)).body.error.code).toBe('wrong_status');

  await tollgate.delete(`/v1/datasets/${dataset.id}`);
  const archive = await tollgate.get(`/v1/models/${model_id}/download`);
  expect(String(archive)).toContain('{"n":2}\n{"n":40}\n');
  const entries = execFileSync('tar', ['-tv'], { input: archive, encoding: 'utf8' });
  expect(entries.match(/\.\/.+/g).sort()).toEqual([
    './chain -> in',
    './in/',
    './in/seen',
    './in/top -> ..',
    './latest -> in/seen',
  ]);
  expect(entries).not.toMatch(/^-..[sS]/m);
  expect(volumesOf(tollgate)).toEqual([model_id]);
  await tollgate.delete(`/v1/models/${model_id}`);
  expect(volumesOf(tollgate)).toEqual([]);
});

test('a script that fails or writes nothing leaves no model and says why, and one saved on Windows runs', async () => {
  const tollgate = await startTollgate();
  const failing = await startJob(tollgate, 'touch $VERI_OUTPUT_DIR/half; exit 7');
  const idle = await startJob(tollgate, './list\r\n', {
    files: { list: '\ufeff#!/bin/sh\r\nls $VERI_DATA_DIR\r\nwc -c <a.csv\r\n', 'a.csv': 'a\r\n' },
  });
  expect(await failing.ended()).toMatchObject({
    status: 'failed',
    failure_code: 'script_failed',
    exit_code: 7,
  });
  expect(await idle.ended()).toMatchObject({ status: 'completed', model_id: null });
  expect(await idle.log()).toMatch(/^3\n\[tollgate\] The script wrote no file/);
  expect((await tollgate.get('/v1/training_jobs?status=failed')).data).toMatchObject([{ id: failing.id }]);
  expect(volumesOf(tollgate)).toEqual([]);
});

sqliteTest('each status of a job is announced to webhooks', async () => {
  const receiver = await startHost('hooks.example.com');
  const tollgate = await startTollgate({ hosts: [receiver] });
  await tollgate.post('/v1/webhooks', { url: 'https://hooks.example.com', events: ['job.*'] });
  const { id } = await startJob(tollgate, 'true');
  await expect
    .poll(() =>
      receiver.requests
        .map(({ body }) => JSON.parse(body))
        .map(({ type, data }) => `${type} ${data.id}`)
        .sort(),
    )
    .toEqual(['completed', 'provisioning', 'queued', 'running'].map((status) => `job.${status} ${id}`));
});

test('a job that cannot run is refused with the cause', async () => {
  const tollgate = await startTollgate();
  const script = { entrypoint: 'true' };
  const manyVariables = Object.fromEntries(Array.from({ length: 1001 }, (_, n) => [`V${n}`, n]));
  for (const [job, status, message] of [
    [{ script: { ...script, files: { '../a': '' } } }, 400, 'inside the working folder'],
    [{ script: { ...script, files: { '/a': '' } } }, 400, 'inside the working folder'],
    [{ script: { ...script, files: { a: '', 'a.py': '', './a/b': '' } } }, 400, 'both a file and a folder'],
    [{ script: { ...script, env: { HTTPS_PROXY: '' } } }, 400, 'is set by Tollgate'],
    [{ script: { ...script, env: manyVariables } }, 400, 'over 1,000 variables'],
    [{ script, dataset_id: 'ds_none' }, 404, 'no dataset "ds_none"'],
    [{ script, gpu: { gpu_type: 'H100' } }, 400, 'does not have 1 of "H100". Choose from: cpu'],
    [{ script, timeout_minutes: 1441 }, 400, 'compute.job_minutes'],
  ]) {
    expect(await tollgate.call('POST', '/v1/training_jobs', job)).toMatchObject({
      status,
      body: { error: { message: expect.stringContaining(message) } },
    });
  }
  expect((await tollgate.get('/v1/training_jobs')).data).toEqual([]);
});

test('jobs wait their turn, and each is charged once for the time that it ran', async () => {
  const clock = manualClock();
  const tollgate = await startTollgate({
    clock,
    config: { compute: { ...MICRO_A_MS, running_jobs: 1, queued: 2 } },
  });
  const { id: dataset_id } = await tollgate.post('/v1/datasets', { name: 'a', rows: [{}] });
  const marker = `sleep 1000.${process.pid}`;
  const first = await startJob(tollgate, `echo started; ${marker}; true`, { dataset_id });
  await first.untilLogged('started');
  const second = await startJob(tollgate, FOREVER, { timeout_minutes: 5 });
  const third = await startJob(tollgate, FOREVER);
  await expect(startJob(tollgate, FOREVER)).rejects.toThrow(/429.*compute.queued/);
  expect((await tollgate.call('DELETE', `/v1/datasets/${dataset_id}`)).body.error.code).toBe('in_use');

  clock.advance(HOUR);
  await expect.poll(() => chargesFor(tollgate, first.id)).toEqual([HOUR]);
  expect(await third.act('cancel')).toMatchObject({ status: 'cancelled', cost_usd: 0, started_at: null });
  expect((await second.get()).status).toBe('queued');
  expect(processesWith(marker)).not.toEqual([]);
  clock.advance(MINUTE);
  await Promise.all([first.act('cancel'), first.act('cancel')]);
  expect(await first.ended()).toMatchObject({ status: 'cancelled', billed_seconds: 3660, cost_usd: 3.66 });
  expect(processesWith(marker)).toEqual([]);

  await second.untilLogged('started');
  clock.advance(5 * MINUTE);
  expect(await second.ended()).toMatchObject({ status: 'failed', failure_code: 'timeout' });
  expect(await Promise.all([first, second, third].map(({ id }) => chargesFor(tollgate, id)))).toEqual([
    [HOUR, MINUTE],
    [5 * MINUTE],
    [],
  ]);
});

describe('a log', () => {
  test('streams while the job runs, and resumes from Last-Event-ID', async () => {
    const tollgate = await startTollgate();
    const job = await startJob(tollgate, "trap 'echo stopping; exit' TERM; echo started; sleep 1000 & wait");
    const live = await fetch(`${tollgate.url}${job.path}/logs`, { headers: { 'x-api-key': tollgate.key } });
    for await (const text of live.body.pipeThrough(new TextDecoderStream())) {
      if (text.includes('id: 8\nevent: log\ndata: {"text":"started\\n"}\n\n')) break;
    }
    await job.act('cancel');
    const rest = String(await tollgate.get(`${job.path}/logs`, undefined, { 'last-event-id': '8' }));
    expect(rest).toContain('stopping');
    expect(rest).not.toContain('started');
    expect(rest).toMatch(/event: done\ndata: {"status":"cancelled"}\n\n$/);
  });

  test('comes in bounded pages, and past its limit or its age keeps its end', async () => {
    const clock = manualClock();
    const tollgate = await startTollgate({ clock, config: { compute: { log_chars: 100_000 } } });
    const job = await startJob(tollgate, 'seq 40000; touch $VERI_OUTPUT_DIR/a');
    await job.ended();
    let whole = '';
    for (let page = { next: 0 }; !page.done; whole += page.text) {
      page = await tollgate.get(`${job.path}/logs?follow=false&after=${page.next}`);
      expect(JSON.stringify(page).length).toBeLessThan(30_000);
    }
    const [, dropped, kept] = /^\[tollgate\] (\d+) characters were dropped.*\n([\d\n]+)$/.exec(whole);
    expect(kept).toBe(
      Array.from({ length: 40_000 }, (_, n) => `${n + 1}\n`)
        .join('')
        .slice(dropped),
    );
    expect(kept.length).toBeGreaterThanOrEqual(100_000);
    expect(kept.length).toBeLessThanOrEqual(102_000);
    expect((await tollgate.get(`${job.path}/logs?follow=false&tail=6`)).text).toBe('40000\n');

    clock.advance(31 * DAY);
    await expect.poll(job.log).toMatch(/^\[tollgate\] \d+ characters were dropped.*\n[\d\n]{0,1999}\n$/);
    expect(await job.log()).toContain('40000');
  });
});

sqliteTest(
  'a job reaches only the hosts that the operator and its session both allow, and outlives that session',
  async () => {
    const names = ['both.example.com', 'operator.example.com', 'session.example.org'];
    const [inside, ...hosts] = await Promise.all([undefined, ...names].map((name) => startHost(name)));
    const tollgate = await startTollgate({
      hosts,
      config: {
        compute: { allow: ['*.example.com', inside.address], running_jobs: 1 },
        outbound: { allow_private: [inside.address] },
      },
    });
    await tollgate.post('/v1/secrets', { name: 'TOKEN', value: 'real', bindings: [{ host: names[0] }] });
    const urls = [...names.map((name) => `https://${name}`), `http://${inside.address}`];
    const probe = `for url in ${urls.join(' ')}; do curl -s --noproxy '' -o /dev/null -w '%{http_code} ' $url; done >/tmp/codes; cat /tmp/codes; echo "$TOKEN."`;
    const named = await agentOf(tollgate, { secrets: ['TOKEN'], network: { allow: [names[0], names[2]] } });
    const open = await agentOf(tollgate, { network: { allow: ['*'] } });

    const blocker = await startJob(tollgate, FOREVER);
    const jobs = await Promise.all([named, open, tollgate].map((api) => startJob(api, probe)));
    await named.session.act('end');
    await blocker.act('cancel');
    const logs = await Promise.all(
      jobs.map(async ({ path }) => {
        await tollgate.get(`${path}/logs`);
        return (await tollgate.get(`${path}/logs?follow=false`)).text;
      }),
    );
    expect(logs.map((log) => /(\d{3} ){4}\./.exec(log)[0])).toEqual([
      '200 403 403 403 .',
      '200 200 403 403 .',
      '200 200 403 200 .',
    ]);
    expect(logs[0]).toContain('operator.example.com may not be reached from here. Add it to network.allow');
    expect(logs[0]).toContain('session.example.org may not be reached from here. Add it to compute.allow');
    expect((await tollgate.get(jobs[0].path)).session_id).toBe(named.session.id);
  },
);

// No real GPU is to be had in CI. The device numbers are ones that no machine has.
test('GPUs are offered as nvidia-smi reports them, and passed on by their device numbers', async () => {
  const section = (name, minor) =>
    `GPU 00000000:0${minor}:00.0\n    Product Name      : ${name}\n    GPU UUID          : GPU-${minor}\n    Minor Number      : ${minor}\n\n`;
  const report =
    section('NVIDIA H100 80GB HBM3', 902) + section('NVIDIA H100 80GB HBM3', 901) + section('Tesla T4', 903);
  const PATH = scratchFolder({ 'nvidia-smi': `#!/bin/sh\necho 'Attached GPUs : 3\n${report}'` });
  chmodSync(join(PATH, 'nvidia-smi'), 0o755);
  const compute = { region: 'attic', gpu_prices: { 'H100-80GB-HBM3': 2.5 } };
  const tollgate = await startTollgate({ variables: { PATH }, config: { compute } });

  expect((await tollgate.get('/v1/gpu/catalog')).catalog).toMatchObject([
    { gpu_type: 'cpu', node_counts: [1], usd_per_gpu_hr: 0.1, status: 'available' },
    { gpu_type: 'H100-80GB-HBM3', node_counts: [1, 2], usd_per_gpu_hr: 2.5 },
    { gpu_type: 'Tesla-T4', node_counts: [1], usd_per_gpu_hr: 1 },
  ]);
  expect((await tollgate.get('/v1/regions')).data).toMatchObject([{ id: 'attic' }]);
  const estimate = (count) =>
    tollgate.call('GET', `/v1/cost/estimate?gpu_type=h100-80gb-hbm3&gpu_count=${count}&duration_minutes=90`);
  expect((await estimate(2)).body.estimated_cost_usd).toBe(7.5);
  expect((await estimate(3)).body.error).toMatchObject({ code: 'hardware_unavailable', param: 'gpu_count' });

  // A claim stands in for the job that would hold the GPU.
  await using db = await databaseOf(tollgate);
  const holder = await startJob(tollgate, FOREVER);
  await db.insertInto('gpu_claims').values({ uuid: 'GPU-901', workload_id: holder.id }).execute();
  const startOn = (gpu_type, gpu_count) => startJob(tollgate, 'true', { gpu: { gpu_type, gpu_count } });
  const [large, small] = [await startOn('H100-80GB-HBM3', 2), await startOn('H100-80GB-HBM3', 1)];
  expect((await (await startOn('Tesla-T4', 1)).ended()).failure_message).toContain('no /dev/nvidia903');
  expect([(await large.get()).status, (await small.get()).status]).toEqual(['queued', 'queued']);

  await holder.act('cancel');
  expect(await large.ended()).toMatchObject({
    usd_per_hour: 5,
    failure_message: expect.stringContaining('no /dev/nvidia902'),
  });
  await small.ended();
  expect(await readTable(tollgate, 'gpu_claims')).toEqual([]);
});
