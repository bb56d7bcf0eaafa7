import { fromDebian } from '../../support/programs.ts';

export default function searx() {
  return fromDebian('searx', 'searx-run');
}
