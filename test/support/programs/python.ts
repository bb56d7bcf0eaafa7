import { fromDebian } from '../program-cache.ts';

/** By its path, since a sandbox sees the host's /usr and not its PATH. */
export default function python() {
  return fromDebian('python3', '/usr/bin/python3');
}
