import { startHost } from './hosts.ts';

export const MODEL_KEY = 'sk-ant-api03-theRealModelKey0123456789abcdef';

export const say = (text) => ({ type: 'text', text });
export const use = (name, input) => ({ type: 'tool_use', name, input });

/**
 * Anthropic's Messages API, with a script in place of a model. Each step is a turn: it
 * gets the text of the last tool result, and returns the blocks to answer with.
 */
export async function startModel(name = 'api.anthropic.com', base = '', header = ['x-api-key', MODEL_KEY]) {
  const steps = [];
  const turns = [];
  const host = await startHost(name, async ({ url, headers, body }, response) => {
    if (headers[header[0]] !== header[1]) return fail(response, 401, 'authentication_error');
    if (url.split('?')[0] !== `${base}/v1/messages`) return fail(response, 404, 'not_found_error');
    const turn = JSON.parse(body);
    turns.push(turn);
    const step = steps.shift();
    if (!step) return fail(response, 400, 'invalid_request_error');
    const blocks = await step(lastToolResult(turn));
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    sendAnswer(turns.length, blocks, (event) =>
      response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`),
    );
    response.end();
  });
  return { ...host, turns, willDo: (...more) => steps.push(...more) };
}

function lastToolResult({ messages }) {
  const { content = '' } =
    messages.flatMap((message) => message.content).findLast((block) => block.type === 'tool_result') ?? {};
  return typeof content === 'string' ? content : content[0].text;
}

function fail(response, status, type) {
  response.writeHead(status, { 'content-type': 'application/json' });
  response.end(
    JSON.stringify({ type: 'error', error: { type, message: `The scripted model says: ${type}` } }),
  );
}

/** Every turn takes 100 tokens in, reads 30 more from the cache, and gives 10 out. */
export function sendAnswer(number, blocks, write) {
  const send = (type, data) => write({ type, ...data });
  const usage = { input_tokens: 100, cache_read_input_tokens: 30, output_tokens: 1 };
  send('message_start', {
    message: {
      id: `msg_${number}`,
      type: 'message',
      role: 'assistant',
      model: 'scripted',
      content: [],
      usage,
    },
  });
  for (const [index, block] of blocks.entries()) {
    const isText = block.type === 'text';
    send('content_block_start', {
      index,
      content_block: isText ? say('') : { ...block, id: `toolu_${number}_${index}`, input: {} },
    });
    send('content_block_delta', {
      index,
      delta: isText
        ? { type: 'text_delta', text: block.text }
        : { type: 'input_json_delta', partial_json: JSON.stringify(block.input) },
    });
    send('content_block_stop', { index });
  }
  const stop_reason = blocks.some(({ type }) => type === 'tool_use') ? 'tool_use' : 'end_turn';
  send('message_delta', { delta: { stop_reason }, usage: { output_tokens: 10 } });
  send('message_stop');
}
