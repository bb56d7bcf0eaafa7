import type { Binding } from '../../egress/bindings.ts';

const ANTHROPIC = { host: 'api.anthropic.com', path: '/v1' };
const GITHUB = [{ host: 'api.github.com' }, { host: 'github.com' }, { host: 'uploads.github.com' }];

/** The bindings that a new secret gets from its name, when it is given none. */
export const WELL_KNOWN_BINDINGS: ReadonlyMap<string, Binding[]> = new Map<string, Binding[]>([
  ['ANTHROPIC_API_KEY', [{ ...ANTHROPIC, header: 'x-api-key' }]],
  ['ANTHROPIC_AUTH_TOKEN', [ANTHROPIC]],
  ['CLAUDE_CODE_OAUTH_TOKEN', [ANTHROPIC]],
  ['OPENAI_API_KEY', [{ host: 'api.openai.com', path: '/v1' }]],
  ['OPENROUTER_API_KEY', [{ host: 'openrouter.ai', path: '/api/v1' }]],
  ['GEMINI_API_KEY', [{ host: 'generativelanguage.googleapis.com', header: 'x-goog-api-key' }]],
  ['GITHUB_TOKEN', GITHUB],
  ['GH_TOKEN', GITHUB],
  ['HF_TOKEN', [{ host: 'huggingface.co' }]],
]);
