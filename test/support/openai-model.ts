import { MODEL_KEY } from './anthropic-model.ts';
import { startHost } from './hosts.ts';

/** OpenAI's Responses API, scripted as `startModel` is, and with the same names for tools. */
export async function startOpenAiModel(name = 'api.openai.com', base = '') {
  const steps = [];
  const turns = [];
  const host = await startHost(name, async ({ url, headers, body }, response) => {
    if (headers.authorization !== `Bearer ${MODEL_KEY}`) return fail(response, 401, 'invalid_api_key');
    if (url !== `${base}/v1/responses`) return fail(response, 404, 'not_found');
    const turn = JSON.parse(body);
    turns.push(turn);
    const step = steps.shift();
    if (!step) return fail(response, 400, 'invalid_request_error');
    const blocks = await step(lastToolResult(turn));
    stream(
      response,
      turns.length,
      blocks.map((block) => itemFor(block, turn)),
    );
  });
  return { ...host, turns, willDo: (...more) => steps.push(...more) };
}

function lastToolResult({ input }) {
  const { output = '' } = input.findLast(({ type }) => type?.endsWith('_call_output')) ?? {};
  return typeof output === 'string' ? output : output.at(-1).text;
}

/** A script shows the model an image only by passing its block to `image`, as Codex's instructions say. */
const SHOW_RESULT = `
  const images = result.content?.filter(({ type }) => type === 'image') ?? [];
  for (const block of images) image(block);
  text(images.length > 0 ? result.content[0].text : result);`;

/** Codex's own models call every tool from JavaScript. Others get plain functions, and have `tools` in the request. */
function itemFor({ type, text, name, input }, turn) {
  if (type === 'text')
    return { type: 'message', role: 'assistant', content: [{ type: 'output_text', text }] };
  const [tool, args] = {
    Bash: ['exec_command', { cmd: input.command }],
    Edit: ['apply_patch', input.patch],
  }[name] ?? [name, input];
  if (!turn.tools) {
    return {
      type: 'custom_tool_call',
      name: 'exec',
      input: `const result = await tools.${tool}(${JSON.stringify(args)}); ${SHOW_RESULT}`,
    };
  }
  const [, namespace, shortName] = /^(?:(.*)__)?(.*)$/.exec(tool);
  return { type: 'function_call', namespace, name: shortName, arguments: JSON.stringify(args) };
}

function fail(response, status, code) {
  response.writeHead(status, { 'content-type': 'application/json' });
  response.end(JSON.stringify({ error: { code, message: `The scripted model says: ${code}` } }));
}

/** Every turn takes 100 tokens in, reads 30 more from the cache, and gives 10 out. */
function stream(response, number, items) {
  const send = (type, data) =>
    response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
  const id = `resp_${number}`;
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  send('response.created', { response: { id, usage: null } });
  for (const [index, item] of items.entries()) {
    send('response.output_item.done', { item: { call_id: `call_${number}_${index}`, ...item } });
  }
  const usage = {
    input_tokens: 130,
    input_tokens_details: { cached_tokens: 30 },
    output_tokens: 10,
    total_tokens: 140,
  };
  send('response.completed', { response: { id, usage } });
  response.end();
}
