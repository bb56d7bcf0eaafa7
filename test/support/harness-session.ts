import { plant } from './agent-project.ts';
import { MODEL_KEY, startModel } from './anthropic-model.ts';
import { startGeminiModel } from './gemini-model.ts';
import { linkHarness } from './harness-package.ts';
import { startOpenAiModel } from './openai-model.ts';
import {
  OPENCODE_MODELS,
  OPENCODE_MODELS_PATH,
  OPENCODE_VARIABLES,
  startOpencodeModel,
} from './opencode-model.ts';
import { startTollgate } from './server.ts';

export const MODEL_APIS = {
  'claude-code': { start: startModel, keyName: 'ANTHROPIC_API_KEY' },
  codex: { start: startOpenAiModel, keyName: 'OPENAI_API_KEY' },
  // Without a model, it would first ask a small one which to use.
  gemini: { start: startGeminiModel, keyName: 'GEMINI_API_KEY', modelName: 'gemini-3-flash-preview' },
  opencode: {
    start: startOpencodeModel,
    keyName: 'ANTHROPIC_API_KEY',
    modelName: 'anthropic/claude-sonnet-5-5',
  },
};

/** A server with the real harness installed, a scripted model, and a key for it. */
export async function startWithHarness(harness, { model: ownModel, secret, hosts = [], config } = {}) {
  const model = ownModel ?? (await MODEL_APIS[harness].start());
  const tollgate = await startTollgate({ hosts: [model, ...hosts], config });
  linkHarness(harness, tollgate.dataDir);
  return { tollgate, model, newSession: await sessionMaker(tollgate, harness, secret) };
}

/** Stores the model's key, and gives a function that makes sessions of the harness. */
export async function sessionMaker(tollgate, harness, secret) {
  const { keyName, modelName } = MODEL_APIS[harness];
  await tollgate.post('/v1/secrets', { name: keyName, value: MODEL_KEY, ...secret });
  async function newSession(environment) {
    const env = { ...(harness === 'opencode' && OPENCODE_VARIABLES), ...environment?.env };
    const session = await tollgate.newSession({
      harness,
      command: undefined,
      model: modelName,
      secrets: [keyName],
      ...environment,
      env,
    });
    if (harness === 'opencode') await plant(session, { [OPENCODE_MODELS_PATH]: OPENCODE_MODELS });
    return session;
  }
  return newSession;
}

export async function harnessSession(harness, environment, options) {
  const started = await startWithHarness(harness, options);
  return { ...started, session: await started.newSession(environment) };
}
