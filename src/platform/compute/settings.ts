import { isAbsolute } from 'node:path';
import { z } from 'zod';
import { usdAmount } from '../../base/money.ts';
import { displayName } from '../../base/wire.ts';
import { allowedHost, commandSchema } from '../environments/config.ts';
import { variableName } from '../secrets/secrets.ts';

const count = z.int().positive();
const hosts = z.array(allowedHost);
const folders = z.array(z.string().refine(isAbsolute, 'must be an absolute path.'));
const urlPath = z.string().regex(/^\/[!-~]*$/, 'must be a path such as "/health".');

const engineSchema = z.strictObject({
  command: commandSchema,
  /** A glob. If it is set, the engine serves one of the model's files rather than its whole folder. */
  model_file: z.string().min(1).optional(),
  port: count.max(65_535).default(8000),
  health_path: urlPath.default('/health'),
  chat_path: urlPath.default('/v1/chat/completions'),
  start_minutes: z.number().positive().default(10),
  env: z.record(variableName, z.string()).default({}),
  host_folders: folders.default([]),
  allow: hosts.default([]),
});

const LISTEN = ['--host', '127.0.0.1', '--port', '{port}'];

const BUILT_IN_ENGINES: Record<string, z.input<typeof engineSchema>> = {
  'llama.cpp': {
    command: ['llama-server', '--model', '{model_file}', '--alias', '{name}', '--offline', ...LISTEN],
    model_file: '**/*.gguf',
  },
  vllm: {
    command: [
      ...['vllm', 'serve', '{model_dir}', '--served-model-name', '{name}'],
      ...['--tensor-parallel-size', '{gpu_count}', ...LISTEN],
      ...['--enable-auto-tool-choice', '--tool-call-parser', '{tool_call_parser}'],
    ],
    // Its home is new at each start, so it compiles its kernels each time.
    start_minutes: 30,
    env: { HF_HUB_OFFLINE: '1', VLLM_NO_USAGE_STATS: '1', VLLM_HOST_IP: '127.0.0.1' },
  },
};

/** A table named for a built-in engine changes only the keys that it sets. */
const enginesSchema = z
  .record(z.string(), z.record(z.string(), z.unknown()))
  .transform(
    (own): Record<string, unknown> =>
      Object.fromEntries(
        Object.keys({ ...BUILT_IN_ENGINES, ...own }).map((name) => [
          name,
          { ...BUILT_IN_ENGINES[name], ...own[name] },
        ]),
      ),
  )
  .pipe(z.record(z.string(), engineSchema));

/** The `[compute]` table of tollgate.toml. */
export const computeSchema = z
  .strictObject({
    provider: displayName.default('self-hosted').describe("The provider's name in the hardware catalog"),
    region: displayName.default('local').describe("The region's name in the hardware catalog"),
    cpu_usd_per_hour: usdAmount.default(0.1).describe('Dollars for an hour with no GPU'),
    gpu_usd_per_hour: usdAmount.default(1).describe('Dollars for an hour of one GPU'),
    /** By the catalog's `gpu_type`, in place of `gpu_usd_per_hour`. */
    gpu_prices: z.record(z.string(), usdAmount).default({}).describe('The same, for each type of GPU'),
    /** This limit and the next are for each server. With 0, a server leaves that work to the others. */
    running_jobs: z.int().min(0).default(2).describe('How many this server runs at once'),
    running_deployments: z.int().min(0).default(4).describe('How many this server serves at once'),
    /** For each workspace, and for jobs and deployments apart. */
    queued: count.default(100).describe('How many of each may wait in one workspace'),
    job_minutes: z.number().positive().default(1440).describe('The time limit of a job'),
    log_chars: count.default(10_000_000).describe('The length of a log'),
    memory_bytes: count.optional().describe('In place of limits.sandbox_memory_bytes'),
    processes: count.optional().describe('In place of limits.sandbox_processes'),
    disk_bytes: count.default(200 * 2 ** 30).describe('What one job or deployment may write'),
    /** `allow` and `host_folders` are for jobs. Each engine has its own. */
    allow: hosts.default([]).describe('The hosts that jobs may reach'),
    host_folders: folders.default([]).describe('Folders of the server that jobs may read'),
    engines: enginesSchema.prefault({}).describe('The programs that serve models, by name'),
  })
  .describe('Training jobs and deployments');

export type ComputeSettings = z.output<typeof computeSchema>;
export type EngineSettings = z.output<typeof engineSchema>;
