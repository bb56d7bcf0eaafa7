import type { Deployment } from '../../client/index.ts';
import { dollars, note, print } from '../terminal.ts';
import { type HardwareOptions, hardwareOf } from './compute.ts';
import { type ListOptions, type OutputOptions, report, reportList } from './output.ts';

interface CreateOptions extends HardwareOptions {
  model: string;
  engine: string;
  modelFile?: string;
  idle?: number;
  alwaysOn?: boolean;
}

export async function create(name: string, options: CreateOptions): Promise<void> {
  await report(
    options,
    (client) =>
      client.deployments.create({
        name,
        model: options.model,
        engine: options.engine,
        model_file: options.modelFile,
        gpu: { gpu_type: options.gpu, gpu_count: options.gpuCount },
        scale_to_zero_window_seconds: options.alwaysOn ? null : options.idle,
      }),
    printStatus,
  );
  note(`Try it with: tollgate deployments chat ${name} "Hello"`);
}

export function list({ limit, ...options }: ListOptions): Promise<void> {
  return reportList(
    options,
    (client) => client.deployments.list({ limit }),
    {
      ID: ({ id }) => id,
      NAME: ({ name }) => name,
      STATUS: ({ status }) => status,
      ENGINE: ({ engine }) => engine,
      HARDWARE: hardwareOf,
      COST: ({ cost_usd }) => dollars(cost_usd),
    },
    'No deployments yet. Make one with: tollgate deployments create NAME --model MODEL',
  );
}

export async function act(action: 'stop' | 'wake', id: string, options: OutputOptions): Promise<void> {
  await report(options, (client) => client.deployments[action](id), printStatus);
}

export async function chat(
  id: string,
  prompt: string,
  options: OutputOptions & { maxTokens?: number },
): Promise<void> {
  const request = { messages: [{ role: 'user', content: prompt }], max_tokens: options.maxTokens };
  await report(
    options,
    (client) => client.deployments.chat(id, request),
    ({ choices }) => choices?.[0]?.message?.content ?? '',
  );
}

function printStatus({ id, name, status }: Deployment): void {
  print(`${name} (${id}) is ${status}.`);
}
