import { fromDebian } from '../program-cache.ts';

export default function openssl() {
  return fromDebian('openssl', '/usr/bin/openssl');
}
