import { chmodSync } from 'node:fs';
import { totalmem } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { workloadLimits } from '../../src/platform/compute/workloads/sandbox.ts';
import { parseConfig } from '../../src/server/config.ts';
import { deploy, startJob } from '../support/compute.ts';
import { scratchFolder } from '../support/scratch.ts';
import { startTollgate } from '../support/server.ts';

const GB = 2 ** 30;

test('work on GPUs gets memory and threads for each, unless the operator says otherwise', () => {
  function limitsOn(gpuCount, cluster, compute = {}) {
    const config = parseConfig({ compute });
    return workloadLimits(
      { ...config, compute: { settings: config.compute }, sandboxes: { cluster } },
      gpuCount,
    );
  }
  expect(limitsOn(0, {})).toEqual({ memoryBytes: 4 * GB, processes: 512 });
  expect(limitsOn(2, {})).toEqual({ memoryBytes: 128 * GB, processes: 8192 });
  expect(limitsOn(1000, undefined).memoryBytes).toBeLessThanOrEqual(Math.max(totalmem() * 0.75, 4 * GB));
  expect(limitsOn(2, {}, { memory_bytes: GB, processes: 99 })).toEqual({ memoryBytes: GB, processes: 99 });
});

// A script stands in for vLLM, so this shows only how it is started.
test("vLLM is told to parse tool calls as the model's chat template writes them", async () => {
  const PATH = scratchFolder({ vllm: '#!/bin/sh\necho "$@"\n' });
  for (const path of [PATH, join(PATH, 'vllm')]) chmodSync(path, 0o755);
  const tollgate = await startTollgate({ variables: { PATH } });
  async function commandFor([name, file, TEXT]) {
    const job = await startJob(tollgate, `echo "$TEXT" > $VERI_OUTPUT_DIR/${file}`, { env: { TEXT } });
    const deployment = await deploy(tollgate, (await job.ended()).model_id, { name, engine: 'vllm' });
    return /--enable-auto-tool-choice --tool-call-parser (\S+)/.exec(
      (await deployment.until('failed')).failure_message,
    )[1];
  }
  const models = [
    ['llama', 'tokenizer_config.json', '{"chat_template": "<|python_tag|>"}'],
    ['coder', 'chat_template.jinja', '<tool_call><function=f><parameter=p>'],
    ['unknown', 'weights', ''],
  ];
  expect(await Promise.all(models.map(commandFor))).toEqual(['llama3_json', 'qwen3_xml', 'hermes']);
});
