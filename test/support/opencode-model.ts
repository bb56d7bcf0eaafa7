import { startModel } from './anthropic-model.ts';

/** Anthropic's Messages API as `startModel` scripts it, calling each tool by opencode's name for it. */
export async function startOpencodeModel(...where) {
  const model = await startModel(...where);
  const renamed = (step) => async (result) => (await step(result)).map(rename);
  return { ...model, willDo: (...steps) => model.willDo(...steps.map(renamed)) };
}

function rename(block) {
  if (block.type !== 'tool_use') return block;
  const [, server, tool] = /^mcp__(.*?)__(.*)$/.exec(block.name) ?? [];
  return { ...block, name: server ? `${server}_${tool}` : block.name.toLowerCase() };
}
