import { fileFromNpm } from '../program-cache.ts';

export const NODE_20 = '20.19.5';

export default function node20() {
  return fileFromNpm(`node-linux-${process.arch}@${NODE_20}`, 'bin/node');
}
