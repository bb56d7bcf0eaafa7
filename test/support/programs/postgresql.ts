import { fromDebian } from '../program-cache.ts';

export default function postgresql() {
  return fromDebian('postgresql', 'pg_ctlcluster');
}
