import { MODEL_KEY } from './anthropic-model.ts';
import { startHost } from './hosts.ts';

const TOOLS = { Bash: 'run_shell_command', Skill: 'activate_skill', Write: 'write_file' };

/** The Gemini API, scripted as `startModel` is, and with the same names for tools. */
export async function startGeminiModel(name = 'generativelanguage.googleapis.com', base = '') {
  const steps = [];
  const turns = [];
  const host = await startHost(name, async ({ url, headers, body }, response) => {
    if (headers['x-goog-api-key'] !== MODEL_KEY) return fail(response, 400, 'API_KEY_INVALID');
    const [, model] = new RegExp(`^${base}/v1beta/models/(.*):streamGenerateContent`).exec(url) ?? [];
    if (!model) return fail(response, 404, 'not_found');
    const turn = { model, ...JSON.parse(body) };
    turns.push(turn);
    const step = steps.shift();
    if (!step) return fail(response, 400, 'invalid_request_error');
    const parts = (await step(lastToolResult(turn))).map(partFor);
    // Every turn takes 100 tokens in, reads 30 more from the cache, and gives 10 out.
    const usageMetadata = {
      promptTokenCount: 130,
      cachedContentTokenCount: 30,
      candidatesTokenCount: 6,
      thoughtsTokenCount: 4,
      totalTokenCount: 140,
    };
    const candidates = [{ content: { role: 'model', parts }, finishReason: 'STOP' }];
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end(`data: ${JSON.stringify({ candidates, usageMetadata })}\n\n`);
  });
  return { ...host, turns, willDo: (...more) => steps.push(...more) };
}

function lastToolResult({ contents }) {
  const { response } =
    contents.flatMap(({ parts }) => parts).findLast((part) => part.functionResponse)?.functionResponse ?? {};
  return response?.output ?? response?.error ?? '';
}

function partFor({ type, text, name, input }) {
  return type === 'text'
    ? { text }
    : { functionCall: { name: TOOLS[name] ?? name.replaceAll('__', '_'), args: input } };
}

function fail(response, code, reason) {
  response.writeHead(code, { 'content-type': 'application/json' });
  response.end(
    JSON.stringify({ error: { code, message: `The scripted model says: ${reason}`, details: [{ reason }] } }),
  );
}
