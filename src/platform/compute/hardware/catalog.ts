import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { z } from 'zod';
import { HOUR, SECOND } from '../../../base/clock.ts';
import { codeOf, TollgateError } from '../../../base/errors.ts';
import { toMicros } from '../../../base/money.ts';
import type { Parts } from '../../../base/parts.ts';
import type { WorkloadRow } from '../rows.ts';

type HardwareParts = Parts<'db' | 'compute' | 'log' | 'sandboxes' | 'variables'>;

export const CPU = 'cpu';

export const gpuType = z.string().min(1).max(100).describe('From the GPU catalog. "cpu" is always there');

export const hardwareSchema = z
  .strictObject({ gpu_type: gpuType, gpu_count: z.int().min(0).default(1) })
  .describe('The hardware. Default: cpu');

export const offerSchema = z
  .object({
    provider: z.string(),
    region: z.string(),
    gpu_type: z.string(),
    node_counts: z.array(z.int()).describe('The values that gpu_count may take'),
    status: z.enum(['available', 'busy']).describe('Work for busy hardware waits in the queue'),
    usd_per_gpu_hr: z.number(),
  })
  .meta({ id: 'GpuOffer' });

export type Offer = z.infer<typeof offerSchema>;
export type Hardware = Pick<WorkloadRow, 'gpu_type' | 'gpu_count' | 'micros_per_hour'>;

export interface Gpu {
  uuid: string;
  /** Such as `H100-80GB-HBM3`. */
  type: string;
  /** The N of /dev/nvidiaN or, in a cluster, its place among the driver's GPUs. */
  device: number;
  /** In a cluster, the most of its type that one sandbox can have. */
  perNode?: number;
}

export function gpusOf(parts: HardwareParts): Promise<Gpu[]> {
  const { cluster } = parts.sandboxes;
  // Kubernetes picks the real devices. These entries only let the replicas' claims count how many are in use.
  parts.compute.gpus ??= cluster
    ? Promise.resolve(cluster.gpus.map((gpu, device) => ({ ...gpu, device, uuid: `cluster-${device}` })))
    : findGpus(parts);
  return parts.compute.gpus;
}

export async function freeGpus(parts: HardwareParts): Promise<Gpu[]> {
  const gpus = await gpusOf(parts);
  const claims = await parts.db.selectFrom('gpu_claims').select('uuid').execute();
  return gpus.filter((gpu) => !claims.some(({ uuid }) => uuid === gpu.uuid));
}

export async function catalogOf(parts: HardwareParts): Promise<Offer[]> {
  const { provider, region, cpu_usd_per_hour, gpu_usd_per_hour, gpu_prices } = parts.compute.settings;
  const free = await freeGpus(parts);
  const offer = (gpu_type: string, count: number, usd_per_gpu_hr: number): Offer => ({
    provider,
    region,
    gpu_type,
    node_counts: Array.from({ length: count }, (_, index) => index + 1),
    status: gpu_type === CPU || free.some(({ type }) => type === gpu_type) ? 'available' : 'busy',
    usd_per_gpu_hr,
  });
  const byType = Map.groupBy(await gpusOf(parts), ({ type }) => type);
  const gpuOffers = Array.from(byType, ([type, gpus]) =>
    offer(type, Math.min(gpus.length, gpus[0]?.perNode ?? Infinity), gpu_prices[type] ?? gpu_usd_per_hour),
  );
  return [offer(CPU, 1, cpu_usd_per_hour), ...gpuOffers];
}

/** What is asked for, as the catalog spells and prices it. Throws unless the machine has it. */
export async function requireHardware(
  parts: HardwareParts,
  { gpu_type, gpu_count }: z.output<typeof hardwareSchema> = { gpu_type: CPU, gpu_count: 1 },
): Promise<Hardware> {
  const catalog = await catalogOf(parts);
  const offer = catalog.find((each) => each.gpu_type.toLowerCase() === gpu_type.toLowerCase());
  // "No GPUs" is a natural way to ask for the processor.
  const count = offer?.gpu_type === CPU && gpu_count === 0 ? 1 : gpu_count;
  if (!offer?.node_counts.includes(count)) {
    const there = catalog.map((each) => `${each.gpu_type} (gpu_count ${each.node_counts.join(' or ')})`);
    throw new TollgateError(
      'hardware_unavailable',
      `This server does not have ${count} of ${JSON.stringify(gpu_type)}. Choose from: ${there.join(', ')}.`,
      { param: offer ? 'gpu_count' : 'gpu_type' },
    );
  }
  return {
    gpu_type: offer.gpu_type,
    gpu_count: count,
    micros_per_hour: toMicros(offer.usd_per_gpu_hr) * count,
  };
}

export function costInMicros({ micros_per_hour }: Hardware, ms: number): number {
  return Math.round((ms * micros_per_hour) / HOUR);
}

/** None, on a machine with no NVIDIA driver. */
async function findGpus({ variables, log }: HardwareParts): Promise<Gpu[]> {
  try {
    const options = { env: { PATH: variables.PATH }, timeout: 60 * SECOND, maxBuffer: 2 ** 24 };
    return gpusIn((await promisify(execFile)('nvidia-smi', ['--query'], options)).stdout);
  } catch (err) {
    if (codeOf(err) !== 'ENOENT')
      log.warn({ err }, 'nvidia-smi failed, so no GPU is offered until a restart');
    return [];
  }
}

/** The long report is read for its minor numbers: the index that the CSV form gives need not match the device file. */
function gpusIn(report: string): Gpu[] {
  return report.split(/^GPU /m).flatMap((section) => {
    const [name, uuid, minor] = ['Product Name', 'GPU UUID', 'Minor Number'].map(
      (field) => new RegExp(`^ +${field} +: (.*\\S)`, 'm').exec(section)?.[1],
    );
    if (!name || !uuid || !/^\d+$/.test(minor ?? '')) return [];
    return { uuid, type: name.replace(/^NVIDIA /, '').replaceAll(' ', '-'), device: Number(minor) };
  });
}
