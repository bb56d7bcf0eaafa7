import type { Deployment } from '../../client/compute.ts';
import type { GlobalOptions } from '../connection.ts';
import { dollars, note, plain, print } from '../terminal.ts';
import { type HardwareOptions, hardwareOf, type ListOptions, printList, withCompute } from './compute.ts';

interface CreateOptions extends HardwareOptions {
  model: string;
  engine: string;
  modelFile?: string;
  idle?: number;
  alwaysOn?: boolean;
}

export async function create(name: string, options: CreateOptions): Promise<void> {
  const deployment = await withCompute(options, (compute) =>
    compute.createDeployment({
      name,
      model: options.model,
      engine: options.engine,
      model_file: options.modelFile,
      gpu: { gpu_type: options.gpu, gpu_count: options.gpuCount },
      scale_to_zero_window_seconds: options.alwaysOn ? null : options.idle,
    }),
  );
  printStatus(deployment);
  note(`Try it with: tollgate deployments chat ${deployment.name} "Hello"`);
}

export async function list(options: ListOptions): Promise<void> {
  printList(
    await withCompute(options, (compute) => compute.list('deployments', options.limit)),
    options,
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

export async function act(action: 'stop' | 'wake', id: string, options: GlobalOptions): Promise<void> {
  printStatus(await withCompute(options, (compute) => compute.actOnDeployment(id, action)));
}

export async function chat(
  id: string,
  prompt: string,
  options: GlobalOptions & { maxTokens?: number },
): Promise<void> {
  print(plain(await withCompute(options, (compute) => compute.chat(id, prompt, options.maxTokens))));
}

function printStatus({ id, name, status }: Deployment): void {
  print(`${name} (${id}) is ${status}.`);
}
