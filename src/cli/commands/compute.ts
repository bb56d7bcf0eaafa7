import { type Collection, ComputeClient } from '../../client/compute.ts';
import { type GlobalOptions, withClient } from '../connection.ts';
import { plain, print, printTable } from '../terminal.ts';

// What the commands for datasets, jobs, models and deployments share.

export interface ListOptions extends GlobalOptions {
  limit: number;
  json?: boolean;
}

export interface HardwareOptions extends GlobalOptions {
  gpu: string;
  gpuCount: number;
}

export function withCompute<Result>(
  options: GlobalOptions,
  work: (compute: ComputeClient) => Promise<Result>,
): Promise<Result> {
  return withClient(options, (client) => work(new ComputeClient(client.http)));
}

/** `columns` go from a heading to the cell under it. */
export function printList<Item>(
  items: Item[],
  { json }: ListOptions,
  columns: Record<string, (item: Item) => string | number>,
  ifEmpty: string,
): void {
  if (json) {
    for (const item of items) print(JSON.stringify(item));
    return;
  }
  const rows = items.map((item) => Object.values(columns).map((cell) => String(cell(item))));
  printTable(Object.keys(columns), rows, ifEmpty);
}

export function hardwareOf({ gpu }: { gpu: { gpu_type: string; gpu_count: number } }): string {
  return gpu.gpu_count === 1 ? gpu.gpu_type : `${gpu.gpu_count} x ${gpu.gpu_type}`;
}

export async function show(
  collection: Collection,
  id: string,
  options: GlobalOptions & { json?: boolean },
): Promise<void> {
  const item = await withCompute(options, (compute) => compute.get(collection, id));
  if (options.json) return print(JSON.stringify(item));
  const fields = Object.entries(item).filter(([name, value]) => name !== 'object' && value !== null);
  const width = Math.max(...fields.map(([name]) => name.length)) + 2;
  for (const [name, value] of fields) {
    const lines = [value]
      .flat()
      .map((each) => (typeof each === 'object' ? Object.values(each).join('  ') : each));
    print(plain(name.padEnd(width) + lines.join('\n').replaceAll('\n', `\n${' '.repeat(width)}`)));
  }
}

export function logs(
  collection: 'training_jobs' | 'deployments',
  id: string,
  options: GlobalOptions & { follow?: boolean },
): Promise<void> {
  return withCompute(options, (compute) =>
    printLog(compute.readLog(collection, id, options.follow ?? false)),
  );
}

/** Each state of a progress bar gets a line of its own. */
export async function printLog(log: AsyncIterable<string>): Promise<void> {
  for await (const text of log) process.stdout.write(plain(text.replace(/\r\n?/g, '\n')));
}

export async function remove(
  collection: Exclude<Collection, 'training_jobs'>,
  id: string,
  options: GlobalOptions,
): Promise<void> {
  print(`Deleted ${(await withCompute(options, (compute) => compute.delete(collection, id))).id}.`);
}
