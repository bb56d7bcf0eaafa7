import { fromNpm } from '../../support/programs.ts';

export default function openai() {
  return fromNpm('openai@7.79.0');
}
