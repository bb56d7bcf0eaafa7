import type { Parts } from '../../../base/parts.ts';
import { capture } from '../../../sandbox/capture.ts';
import { inVolume } from '../volumes.ts';

const TOKENIZER_FILES = ['chat_template.jinja', 'chat_template.json', 'tokenizer_config.json', 'tekken.json'];

/** vLLM's parsers, each with a mark that its models put in a tool call. The first that fits is taken. */
const PARSER_BY_MARK = {
  '<arg_key>': 'glm45',
  '<parameter=': 'qwen3_xml',
  '<|tool_calls_section_begin|>': 'kimi_k2',
  '<|channel|>': 'openai',
  '<tool_call>': 'hermes',
  '[TOOL_CALLS]': 'mistral',
  '<|python_start|>': 'llama4_pythonic',
  '<|python_tag|>': 'llama3_json',
};
const MOST_COMMON = 'hermes';

// A job wrote these files, so they may be of any size.
const FIND_MARKS = `head -qc 20M ${TOKENIZER_FILES.join(' ')} | grep -aoF "$0" | sort -u`;

/** vLLM refuses a request with tools unless it was told how the model writes a call. */
export async function findToolCallParser(
  { sandboxes }: Parts<'sandboxes'>,
  modelId: string,
): Promise<string> {
  const marks = Object.keys(PARSER_BY_MARK).join('\n');
  const process = await sandboxes.spawn(inVolume(modelId, 'read', ['sh', '-c', FIND_MARKS, marks]));
  const found = (await capture(process, '', 2 * marks.length)).stdout.split('\n');
  return Object.entries(PARSER_BY_MARK).find(([mark]) => found.includes(mark))?.[1] ?? MOST_COMMON;
}
