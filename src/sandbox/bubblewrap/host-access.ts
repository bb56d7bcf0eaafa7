import { existsSync, realpathSync, statSync } from 'node:fs';
import { isAbsolute, join, resolve } from 'node:path';
import { Unavailable } from '../errors.ts';
import type { Mount } from './mounts.ts';

/** What every CUDA program opens, besides its GPUs. */
const NVIDIA_DEVICES = ['nvidiactl', 'nvidia-uvm'];
const OPTIONAL_NVIDIA_DEVICES = ['nvidia-uvm-tools'];
/**
 * CUDA reads the driver's state, the PCI devices and the machine's layout here, and without them `cuInit` fails with
 * 304. /proc/driver/nvidia, which it reads too, is in every /proc. /sys/fs and /sys/kernel would show other sandboxes.
 */
const SYS_FOLDERS = ['/sys/bus', '/sys/class', '/sys/dev', '/sys/devices', '/sys/module'];

export function hostFolderMounts(folders: string[], dataDir: string): Mount[] {
  return folders.map((folder) => {
    const entry = isAbsolute(folder) ? statSync(folder, { throwIfNoEntry: false }) : undefined;
    if (!entry?.isDirectory() && !entry?.isFile()) {
      throw new Unavailable(`"${folder}" is not a folder on the server.`, 'Give the absolute path of one.');
    }
    const source = realpathSync(folder);
    const data = realpathSync(dataDir);
    if (contains(source, data) || contains(data, source)) {
      throw new Unavailable(
        `"${folder}" overlaps the data folder, which no sandbox may see.`,
        'Name a folder that lies apart from it.',
      );
    }
    return { source, target: resolve(folder), access: 'read' };
  });
}

export function gpuMounts(indices: number[], dev: string): Mount[] {
  if (indices.length === 0) return [];
  const needed = [...indices.map((index) => `nvidia${index}`), ...NVIDIA_DEVICES];
  const exists = (device: string): boolean => existsSync(join(dev, device));
  const missing = needed.find((device) => !exists(device));
  if (missing) {
    throw new Unavailable(
      `A GPU was asked for, and the server has no /dev/${missing}.`,
      'Check the index, install the NVIDIA driver, and create its devices with: nvidia-modprobe -u -c 0',
    );
  }
  const devices = [...needed, ...OPTIONAL_NVIDIA_DEVICES.filter(exists)];
  return [
    ...devices.map(
      (device): Mount => ({ source: join(dev, device), target: `/dev/${device}`, access: 'device' }),
    ),
    ...SYS_FOLDERS.map((folder): Mount => ({ source: folder, target: folder, access: 'read' })),
  ];
}

function contains(outer: string, inner: string): boolean {
  return join(inner, '/').startsWith(join(outer, '/'));
}
