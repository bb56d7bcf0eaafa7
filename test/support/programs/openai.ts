import { fromNpm } from '../program-cache.ts';

export default function openai() {
  return fromNpm('openai@7.79.0');
}
