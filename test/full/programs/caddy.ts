import { fromDebian } from '../../support/programs.ts';

export default function caddy() {
  return fromDebian('caddy');
}
