import { fromDebian } from '../program-cache.ts';

export default function caddy() {
  return fromDebian('caddy');
}
