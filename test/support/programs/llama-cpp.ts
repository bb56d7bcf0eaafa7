import { fromCondaForge } from '../program-cache.ts';

export default function llamaCpp() {
  return fromCondaForge('llama.cpp=9222=cpu*');
}
