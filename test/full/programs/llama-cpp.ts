import { fromCondaForge } from '../../support/programs.ts';

export default function llamaCpp() {
  return fromCondaForge('llama.cpp=9222=cpu*');
}
