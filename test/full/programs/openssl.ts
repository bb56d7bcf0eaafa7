import { fromDebian } from '../../support/programs.ts';

export default function openssl() {
  return fromDebian('openssl', '/usr/bin/openssl');
}
