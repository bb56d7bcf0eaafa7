import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'smol-toml';
import { expect, test } from 'vitest';
import { newUser, processesWith } from '../support/cli.ts';
import { chargesFor, configWith, startJob, volumesOf } from '../support/compute.ts';
import { readTable } from '../support/database.ts';

test('the commands take a file from dataset to answer, and a killed server loses neither a charge nor a volume', async () => {
  const user = newUser({
    files: {
      'tollgate.toml': stringify(configWith()),
      'facts.jsonl': '\ufeff{"sky":"blue"}\r\n',
      'code/train.sh': 'echo "epoch $EPOCH"; cp $VERI_DATA_DIR/data.jsonl $VERI_OUTPUT_DIR/model.txt',
    },
  });
  const { api, child, done } = await user.serve();
  const said = async (line) => (await user.tollgate(line.split(' '))).stdout;

  expect(await said('datasets create facts.jsonl')).toMatch(/\(facts\), with 1 row/);
  expect(
    await said('jobs create code/train.sh -f code --dataset facts --name sky --env EPOCH=1 --follow'),
  ).toMatch(/^epoch 1\nCompleted, for \$[\d.]+\. Its model is model_/);
  const marker = `sleep 2000.${process.pid}`;
  const job = await startJob(api, `touch $VERI_OUTPUT_DIR/half; ${marker}; true`);
  expect(await said('deployments create bot --model sky --engine text')).toMatch(
    /^bot \(dep_\w+\) is queued/,
  );
  expect(await said('deployments chat bot hello')).toBe('{"sky":"blue"}\n');

  const meteredMs = async () => (await readTable(user, 'workloads')).find(({ id }) => id === job.id).used_ms;
  await expect.poll(meteredMs).toBeGreaterThan(2000);
  child.kill('SIGKILL');
  await done;
  await expect.poll(() => processesWith(marker)).toEqual([]);
  const usedMs = await meteredMs();

  expect(await user.tollgate(['jobs', 'create', 'true'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Start one with: tollgate serve'),
  });
  await said('models download sky --to out');
  expect(readFileSync(join(user.project, 'out/model.txt'), 'utf8')).toBe('{"sky":"blue"}\n');
  // With no server up, it is the command's own that finds the job dead.
  await said(`jobs logs ${job.id} --follow`);
  expect(await said(`jobs show ${job.id}`)).toMatch(/status +failed\n.*failure_code +server_stopped/s);
  expect(await chargesFor(user, job.id)).toEqual([usedMs]);

  const again = await user.serve();
  expect((await again.api.get('/v1/deployments/bot')).status).toBe('scaled_to_zero');
  await expect.poll(() => volumesOf(user).map((id) => id.split('_')[0])).toEqual(['ds', 'model']);
});
