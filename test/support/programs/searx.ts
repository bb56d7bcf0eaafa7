import { fromDebian } from '../program-cache.ts';

export default function searx() {
  return fromDebian('searx', 'searx-run');
}
