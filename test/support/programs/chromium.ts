import { fromDebian } from '../program-cache.ts';

export default function chromium() {
  return fromDebian('chromium');
}
