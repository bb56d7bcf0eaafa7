import { harnessPackage } from '../harness-package.ts';

export default function claudeCode() {
  return harnessPackage('claude-code');
}
