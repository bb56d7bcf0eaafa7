import { fromDebian } from '../../support/programs.ts';

export default function chromium() {
  return fromDebian('chromium');
}
