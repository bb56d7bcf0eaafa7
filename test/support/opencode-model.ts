import { startModel } from './anthropic-model.ts';

/** opencode spends half of each start on its own list of thousands of models, so tests give it this one. */
export const OPENCODE_MODELS_PATH = '/home/agent/models.json';
export const OPENCODE_MODELS = {
  anthropic: {
    id: 'anthropic',
    name: 'Anthropic',
    env: ['ANTHROPIC_API_KEY'],
    npm: '@ai-sdk/anthropic',
    models: {
      'claude-sonnet-5-5': {
        id: 'claude-sonnet-5-5',
        name: 'Sonnet',
        tool_call: true,
        modalities: { input: ['text', 'image'], output: ['text'] },
        limit: { context: 200_000, output: 8000 },
      },
    },
  },
};

/** A run of a few seconds does not repay Bun's optimizing compiler or its parallel collector. */
export const OPENCODE_VARIABLES = {
  OPENCODE_MODELS_PATH,
  BUN_JSC_useDFGJIT: 0,
  BUN_JSC_useConcurrentGC: 0,
  BUN_JSC_numberOfGCMarkers: 1,
  BUN_JSC_gcMaxHeapSize: 600_000_000,
};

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
