import type { Job } from '../../client/index.ts';
import { withClient } from '../connection.ts';
import { CliError, EXIT } from '../exit.ts';
import { readJobFiles } from '../folder/job-files.ts';
import { onlyOnce } from '../only-once.ts';
import { dollars, note, print } from '../terminal.ts';
import { type HardwareOptions, hardwareOf, printLog } from './compute.ts';
import { type ListOptions, type OutputOptions, printJson, report, reportList } from './output.ts';

interface CreateOptions extends HardwareOptions {
  file?: string[];
  dataset?: string;
  name?: string;
  env?: string[];
  timeout?: number;
  follow?: boolean;
}

export function create(entrypoint: string, options: CreateOptions): Promise<void> {
  const env = Object.fromEntries((options.env ?? []).map(parseAssignment));
  return withClient(options, async (client) => {
    const files = await readJobFiles(options.file ?? [], (await client.limits()).request_bytes);
    const request = {
      script: { entrypoint, files, env },
      dataset_id: options.dataset,
      gpu: { gpu_type: options.gpu, gpu_count: options.gpuCount },
      output_name: options.name,
      timeout_minutes: options.timeout,
    };
    const job = await onlyOnce(options, request, (once) => client.jobs.create(request, once));
    const { id } = job;
    if (!options.follow) {
      if (options.json) return printJson(job);
      print(id);
      return note(`Queued. Follow it with: tollgate jobs logs ${id} --follow`);
    }
    note(`Queued ${id}. Ctrl-C leaves it running.`);
    await printLog(client.jobs.logs(id, { follow: true }), options.json ? process.stderr : process.stdout);
    reportEnd(await client.jobs.get(id), options);
  });
}

export function list({ limit, ...options }: ListOptions): Promise<void> {
  return reportList(
    options,
    (client) => client.jobs.list({ limit }),
    {
      ID: ({ id }) => id,
      STATUS: ({ status, failure_code }) => (failure_code ? `${status} (${failure_code})` : status),
      HARDWARE: hardwareOf,
      COST: ({ cost_usd }) => dollars(cost_usd),
      MODEL: ({ model_id }) => model_id ?? '-',
      CREATED: ({ created_at }) => created_at,
    },
    'No jobs yet. See: tollgate jobs create --help',
  );
}

export function cancel(id: string, options: OutputOptions): Promise<void> {
  return report(
    options,
    (client) => client.jobs.cancel(id),
    (job) => `${job.id} is ${job.status}.`,
  );
}

export function hardware(options: OutputOptions): Promise<void> {
  return reportList(
    options,
    (client) => client.jobs.hardware(),
    {
      TYPE: ({ gpu_type }) => gpu_type,
      COUNT: ({ node_counts }) => node_counts.length,
      STATUS: ({ status }) => status,
      'EACH, AN HOUR': ({ usd_per_gpu_hr }) => dollars(usd_per_gpu_hr),
    },
    'This server has no hardware for jobs.',
  );
}

function reportEnd(job: Job, { json }: OutputOptions): void {
  const { status, failure_message, model_id, cost_usd } = job;
  if (json) printJson(job);
  if (status !== 'completed') throw new CliError(failure_message ?? `The job was ${status}.`, EXIT.failed);
  if (!json) print(`Completed, for ${dollars(cost_usd)}.${model_id ? ` Its model is ${model_id}.` : ''}`);
}

function parseAssignment(assignment: string): [string, string] {
  const [, name, value] = /^([^=]+)=(.*)$/s.exec(assignment) ?? [];
  if (name === undefined || value === undefined)
    throw new CliError('--env takes NAME=value, such as EPOCHS=3.');
  return [name, value];
}
