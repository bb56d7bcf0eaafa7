import { z } from 'zod';
import { MINUTE } from '../../base/clock.ts';
import { isJsonObject } from '../../base/json.ts';
import { fileArgument } from '../../engine/toolkit/file.ts';
import { choice, flag, integer, optional, table, text } from '../builder/fields.ts';
import { insideAccount } from '../builder/reach.ts';
import { at } from '../builder/replies.ts';
import { defineTool } from '../builder/tool.ts';
import { defineToolkit } from '../builder/toolkit.ts';
import { formDataOf } from '../shared/form-data.ts';
import { returnsAudio } from '../shared/media.ts';

interface OutputItem {
  type: string;
  content?: { text?: string; refusal?: string }[];
}

const createResponse = defineTool({
  slug: 'OPENAI_CREATE_RESPONSE',
  description: 'Get an answer from an OpenAI model.',
  keywords: 'gpt chatgpt prompt completion generate text llm chat',
  examples:
    'ask gpt a question; get a second opinion from another model; generate text from a prompt; ' +
    'have a language model summarise this; have the model summarize this text',
  isImportant: true,
  request: 'POST /responses',
  input: () => ({
    model: text('One of OPENAI_LIST_MODELS.'),
    input: z
      .union([z.string().min(1), z.array(z.looseObject({}))])
      .describe('The prompt, or messages such as [{"role": "user", "content": "Hello"}].'),
    ...optional({
      instructions: text('The system prompt.'),
      previous_response_id: text('Continues that conversation.'),
      max_output_tokens: integer('Counts reasoning too.', 16),
      temperature: z.number().min(0).max(2).describe('Reasoning models refuse it.'),
      reasoning: table('Such as {"effort": "low"}.'),
      text: table('For JSON: {"format": {"type": "json_schema", "name": "answer", "schema": {...}}}.'),
      tools: z.array(z.looseObject({})).describe('Tools that it may use, such as [{"type": "web_search"}].'),
      store: flag('Whether OpenAI keeps the response, so that it can be continued. Default: true.'),
    }),
  }),
  result: (data) => ({
    ...data,
    output_text: (data.output as OutputItem[])
      .flatMap(({ type, content = [] }) => (type === 'message' ? content : []))
      .map((part) => part.text ?? part.refusal)
      .join('\n'),
  }),
  // The text is shown once. What remains of the output is the model's calls of tools.
  forAgent: ({ id, model, status, incomplete_details, output_text, output, usage }) => ({
    id,
    model,
    status,
    incomplete_details,
    output_text,
    usage,
    output: (output as OutputItem[]).filter(({ type }) => type !== 'message' && type !== 'reasoning'),
  }),
  reach: ({ tools, input }) => {
    const fetches = /"(image|file)_url":"(?!data:)/.test(JSON.stringify(input));
    return fetches || tools?.some(({ type }) => type !== 'function')
      ? { unknown: 'OpenAI contacts the addresses that the input or the tools lead it to.' }
      : {};
  },
  output: {
    id: String,
    model: String,
    status: String,
    incomplete_details: Object,
    output_text: String,
    output: Array,
    usage: Object,
  },
});

const createEmbeddings = defineTool({
  slug: 'OPENAI_CREATE_EMBEDDINGS',
  description: 'Turn texts into vectors with an OpenAI model.',
  keywords: 'embed semantic similarity',
  examples: 'embed these sentences; get vectors for semantic search',
  isImportant: true,
  request: 'POST /embeddings',
  input: () => ({
    input: z
      .union([z.string().min(1), z.array(z.string().min(1)).min(1).max(2048)])
      .describe('One text, or several.'),
    model: text('The model.').default('text-embedding-3-small'),
    ...optional({
      dimensions: integer('Shortens each vector to this length.'),
      encoding_format: choice(['float'], 'Vectors are lists of numbers.'),
    }),
  }),
  reach: insideAccount,
  output: { model: String, data: [{ index: Number, embedding: [Number] }], usage: Object },
});

const createImage = defineTool({
  slug: 'OPENAI_CREATE_IMAGE',
  description:
    'Make an image from a description with an OpenAI model. To save it, run this from code, which gets base64.',
  keywords: 'generate picture illustration draw dalle logo art',
  examples:
    'generate an image from a prompt; draw an illustration for the post; make a picture of a product; ' +
    'generate a picture of something',
  isImportant: true,
  request: 'POST /images/generations',
  input: () => ({
    prompt: text('What to draw.'),
    model: text('The model.').default('gpt-image-2'),
    ...optional({
      n: integer('How many. Default: 1.', 1, 10),
      size: text('Such as 1024x1024 or 1536x1024.'),
      quality: choice(['auto', 'low', 'medium', 'high', 'standard', 'hd'], 'The last two are for DALL·E.'),
      background: choice(['auto', 'transparent', 'opaque'], 'Not every model can make a transparent one.'),
      output_format: choice(['png', 'jpeg', 'webp'], 'Default: png.'),
      response_format: choice(['b64_json', 'url'], 'Only for DALL·E.'),
    }),
  }),
  reach: insideAccount,
  output: { data: [{ b64_json: String, url: String, revised_prompt: String }], usage: Object },
});

const transcribe = defineTool({
  slug: 'OPENAI_CREATE_TRANSCRIPTION',
  description: 'Write down the speech in a recording with an OpenAI model.',
  keywords: 'transcribe whisper audio to text subtitles transcript',
  examples: 'transcribe this recording; turn a voice memo into text; turn this recording into text',
  request: 'POST /audio/transcriptions',
  input: () => ({
    file: fileArgument.describe(
      'The recording, of up to 25 MB. Its name must end in its format, as in call.mp3.',
    ),
    model: text('The model.').default('gpt-4o-transcribe'),
    ...optional({
      language: text('Such as en.'),
      prompt: text('Context, such as how names are spelled.'),
      temperature: z.number().min(0).max(1).describe('Default: 0.'),
      response_format: choice(
        ['json', 'text', 'verbose_json', 'srt', 'vtt'],
        'The last three need whisper-1.',
      ),
    }),
  }),
  body: formDataOf,
  readReply: ({ body }) => (isJsonObject(body) ? body : { text: String(body ?? '') }),
  reach: insideAccount,
  output: { text: String, segments: [{ start: Number, end: Number, text: String }] },
});

const speak = defineTool({
  slug: 'OPENAI_CREATE_SPEECH',
  description:
    'Read a text aloud with an OpenAI voice. To save the audio, run this from code, which gets base64.',
  keywords: 'tts narrate audio spoken',
  examples: 'have gpt read this aloud; make an mp3 of a paragraph; turn this text into audio',
  request: 'POST /audio/speech',
  input: () => ({
    input: text('What to say.').max(4096),
    model: text('The model.').default('gpt-4o-mini-tts'),
    voice: text('Such as alloy, coral or onyx.').default('alloy'),
    ...optional({
      instructions: text('How to say it.'),
      response_format: choice(['mp3', 'opus', 'aac', 'flac', 'wav'], 'Default: mp3.'),
      speed: z.number().min(0.25).max(4).describe('Default: 1.'),
    }),
  }),
  reach: insideAccount,
  ...returnsAudio,
});

const listModels = defineTool({
  slug: 'OPENAI_LIST_MODELS',
  description: 'List the OpenAI models that the key can use.',
  keywords: 'gpt available',
  examples: 'which gpt models can I use; list the available language models',
  request: 'GET /models',
  output: { data: [{ id: String, created: Number, owned_by: String }] },
});

export default defineToolkit({
  slug: 'openai',
  name: 'OpenAI',
  aliases: ['open ai', 'chatgpt'],
  description: "Text, embeddings, images, speech and transcripts from OpenAI's models.",
  category: 'artificial intelligence',
  cues: [{ words: 'gpt, dalle, whisper, embedding' }],
  source: { name: "Written by hand from OpenAI's OpenAPI description", date: '2026-12' },
  notes: [
    "Each call is billed to the key's project, so only the list of models counts as read-only.",
    'Answers are returned whole, and are never streamed.',
  ],
  baseUrl: 'https://api.openai.com/v1',
  auth: [{ scheme: 'BEARER_TOKEN', directions: 'Make an API key at https://platform.openai.com/api-keys.' }],
  // The lowest paid tier allows most text models 500 requests a minute.
  pace: { units: 500, perMs: MINUTE, atOnce: 8 },
  describeError: (body) => at(body, 'error', 'message') as string | undefined,
  failureIn: (body) =>
    at(body, 'status') === 'failed' && at(body, 'object') === 'response' ? 400 : undefined,
  tools: [createResponse, createImage, createEmbeddings, transcribe, speak, listModels],
});
