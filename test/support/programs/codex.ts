import { harnessPackage } from '../harness-package.ts';

export default function codex() {
  return harnessPackage('codex');
}
