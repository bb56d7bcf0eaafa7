import { existsSync, realpathSync, statSync } from 'node:fs';
import { isAbsolute, join, resolve } from 'node:path';
import { Unavailable } from '../unavailable.ts';
import type { Mount } from './command-line.ts';

/** What every CUDA program opens, besides its GPUs. */
const NVIDIA_DEVICES = ['/dev/nvidiactl', '/dev/nvidia-uvm'];
const OPTIONAL_NVIDIA_DEVICES = ['/dev/nvidia-uvm-tools'];

export function hostFolderMounts(folders: string[], dataDir: string): Mount[] {
  return folders.map((folder) => {
    if (!isAbsolute(folder) || !statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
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

export function gpuMounts(indices: number[]): Mount[] {
  if (indices.length === 0) return [];
  const needed = [...indices.map((index) => `/dev/nvidia${index}`), ...NVIDIA_DEVICES];
  const missing = needed.find((device) => !existsSync(device));
  if (missing) {
    throw new Unavailable(
      `A GPU was asked for, and the server has no ${missing}.`,
      'Check the index, install the NVIDIA driver, and create its devices with: nvidia-modprobe -u -c 0',
    );
  }
  const devices = [...needed, ...OPTIONAL_NVIDIA_DEVICES.filter((device) => existsSync(device))];
  return devices.map((device) => ({ source: device, target: device, access: 'device' }));
}

function contains(outer: string, inner: string): boolean {
  return join(inner, '/').startsWith(join(outer, '/'));
}
