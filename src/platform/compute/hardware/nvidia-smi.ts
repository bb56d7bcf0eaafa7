import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { SECOND } from '../../../base/clock.ts';
import { codeOf } from '../../../base/errors.ts';
import type { Parts } from '../../../base/parts.ts';

export interface Gpu {
  uuid: string;
  /** Such as `H100-80GB-HBM3`. */
  type: string;
  /** The N of /dev/nvidiaN or, in a cluster, its place among the driver's GPUs. */
  device: number;
  /** In a cluster, the most of its type that one sandbox can have. */
  perNode?: number;
}

/** None, on a machine with no NVIDIA driver. */
export async function findGpus({ variables, log }: Parts<'variables' | 'log'>): Promise<Gpu[]> {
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
