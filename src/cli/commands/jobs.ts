import { isUtf8 } from 'node:buffer';
import { readFile, stat } from 'node:fs/promises';
import { basename, join, relative, resolve } from 'node:path';
import { codeOf } from '../../base/errors.ts';
import { formatBytes } from '../../base/limits.ts';
import { ComputeClient, type Job } from '../../client/compute.ts';
import { type GlobalOptions, withClient } from '../connection.ts';
import { CliError, EXIT } from '../exit.ts';
import { listFiles } from '../folder/listing.ts';
import { dollars, note, print, printTable } from '../terminal.ts';
import {
  type HardwareOptions,
  hardwareOf,
  type ListOptions,
  printList,
  printLog,
  withCompute,
} from './compute.ts';

interface CreateOptions extends HardwareOptions {
  file?: string[];
  dataset?: string;
  name?: string;
  env?: string[];
  timeout?: number;
  follow?: boolean;
}

export function create(entrypoint: string, options: CreateOptions): Promise<void> {
  const env = Object.fromEntries((options.env ?? []).map(variableIn));
  return withClient(options, async (client) => {
    const compute = new ComputeClient(client.http);
    const files = await readScript(options.file ?? [], (await client.getLimits()).request_bytes);
    const { id } = await compute.createJob({
      script: { entrypoint, files, env },
      dataset_id: options.dataset,
      gpu: { gpu_type: options.gpu, gpu_count: options.gpuCount },
      output_name: options.name,
      timeout_minutes: options.timeout,
    });
    if (!options.follow) {
      print(id);
      return note(`Queued. Follow it with: tollgate jobs logs ${id} --follow`);
    }
    note(`Queued ${id}. Ctrl-C leaves it running.`);
    await printLog(compute.readLog('training_jobs', id, true));
    reportEnd(await compute.get('training_jobs', id));
  });
}

export async function list(options: ListOptions): Promise<void> {
  printList(
    await withCompute(options, (compute) => compute.list('training_jobs', options.limit)),
    options,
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

export async function cancel(id: string, options: GlobalOptions): Promise<void> {
  const job = await withCompute(options, (compute) => compute.cancelJob(id));
  print(`${job.id} is ${job.status}.`);
}

export async function hardware(options: GlobalOptions): Promise<void> {
  const offers = await withCompute(options, (compute) => compute.listHardware());
  printTable(
    ['TYPE', 'COUNT', 'STATUS', 'EACH, AN HOUR'],
    offers.map(({ gpu_type, node_counts, status, usd_per_gpu_hr }) => [
      gpu_type,
      String(node_counts.length),
      status,
      dollars(usd_per_gpu_hr),
    ]),
    '',
  );
}

function reportEnd({ status, failure_message, model_id, cost_usd }: Job): void {
  if (status !== 'completed') throw new CliError(failure_message ?? `The job was ${status}.`, EXIT.failed);
  print(`Completed, for ${dollars(cost_usd)}.${model_id ? ` Its model is ${model_id}.` : ''}`);
}

function variableIn(assignment: string): [string, string] {
  const [, name, value] = /^([^=]+)=(.*)$/s.exec(assignment) ?? [];
  if (name === undefined || value === undefined)
    throw new CliError('--env takes NAME=value, such as EPOCHS=3.');
  return [name, value];
}

/** A path inside this folder stays as it is in the job. Any other goes to the top of the job's folder. */
async function readScript(paths: string[], maxBytes: number): Promise<Record<string, string>> {
  const files = new Map<string, string>();
  let bytes = 0;
  for (const given of paths) {
    const entry = await stat(given).catch((error) => {
      throw new CliError(`${given} cannot be read (${codeOf(error)}). Check the path.`);
    });
    const here = relative('.', given);
    const target = /^\.\.(\/|$)/.test(here) ? basename(resolve(given)) : here;
    const found = entry.isDirectory() ? await listFiles(resolve(given)) : [{ path: '', size: entry.size }];
    for (const { path, size } of found) {
      const source = join(given, path);
      bytes += size;
      if (bytes > maxBytes) {
        throw new CliError(
          `With ${source}, the script is over ${formatBytes(maxBytes)}. Upload data as a dataset.`,
        );
      }
      const content = await readFile(source);
      if (!isUtf8(content))
        throw new CliError(`${source} is not UTF-8 text, as a job's files must be. Leave it out.`);
      files.set(join(target, path), new TextDecoder().decode(content));
    }
  }
  return Object.fromEntries(files);
}
