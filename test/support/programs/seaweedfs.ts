import { join } from 'node:path';
import { fromCondaForge } from '../program-cache.ts';

export default function seaweedfs() {
  return join(fromCondaForge('seaweedfs=4.18'), 'weed');
}
