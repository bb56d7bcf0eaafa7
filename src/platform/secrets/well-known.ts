import type { Binding } from '../../egress/bindings.ts';
import type { PlaceholderShape } from '../../egress/placeholders.ts';

export interface SecretSettings {
  bindings?: Binding[] | undefined;
  placeholder?: PlaceholderShape | undefined;
}

const ANTHROPIC = { host: 'api.anthropic.com', path: '/v1' };
const GITHUB = {
  bindings: [{ host: 'api.github.com' }, { host: 'github.com' }, { host: 'uploads.github.com' }],
  // An OAuth token's form, since some clients turn down a classic "ghp_" token.
  placeholder: { prefix: 'gho_', length: 40 },
};

/** The settings that a new secret gets from its name, where it is given none. */
export const WELL_KNOWN: ReadonlyMap<string, SecretSettings> = new Map(
  Object.entries({
    ANTHROPIC_API_KEY: { bindings: [{ ...ANTHROPIC, header: 'x-api-key' }] },
    ANTHROPIC_AUTH_TOKEN: { bindings: [ANTHROPIC] },
    CLAUDE_CODE_OAUTH_TOKEN: { bindings: [ANTHROPIC], placeholder: { prefix: 'sk-ant-oat01-' } },
    OPENAI_API_KEY: {
      bindings: [{ host: 'api.openai.com', path: '/v1' }],
      placeholder: { prefix: 'sk-', length: 51 },
    },
    OPENROUTER_API_KEY: {
      bindings: [{ host: 'openrouter.ai', path: '/api/v1' }],
      placeholder: { prefix: 'sk-or-v1-', length: 73 },
    },
    GEMINI_API_KEY: {
      bindings: [{ host: 'generativelanguage.googleapis.com', header: 'x-goog-api-key' }],
      placeholder: { prefix: 'AIza', length: 39 },
    },
    GITHUB_TOKEN: GITHUB,
    GH_TOKEN: GITHUB,
    HF_TOKEN: { bindings: [{ host: 'huggingface.co' }], placeholder: { prefix: 'hf_', length: 37 } },
  }),
);
