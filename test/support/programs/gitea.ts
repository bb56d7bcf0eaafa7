import { join } from 'node:path';
import { fromCondaForge } from '../program-cache.ts';

export default function gitea() {
  return join(fromCondaForge('gitea=1.25.5'), 'gitea');
}
