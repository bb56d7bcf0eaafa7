import { harnessPackage } from '../harness-package.ts';

export default function opencode() {
  return harnessPackage('opencode');
}
