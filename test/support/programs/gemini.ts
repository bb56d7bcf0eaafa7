import { harnessPackage } from '../harness-package.ts';

export default function gemini() {
  return harnessPackage('gemini');
}
