// A training script, for a job. It fits a model of which byte follows which to the dataset's answers, by gradient
// descent, and writes that as a one-block Llama whose block does nothing.
const { readFileSync, writeFileSync } = require('node:fs');

const WIDTH = 32;
const END = 2;
const bytes = Array.from(
  { length: 256 },
  (_, byte) => `<0x${byte.toString(16).toUpperCase().padStart(2, '0')}>`,
);
const TOKENS = ['<unk>', '<s>', '</s>', ...bytes];

let seed = 1;
function randomSign() {
  seed = (seed * 48271) % 2147483647;
  return seed < 2 ** 30 ? 1 : -1;
}

// Each has a root mean square of 1, so the model's last norm leaves it as it is.
const embeddings = TOKENS.map(() => Array.from({ length: WIDTH }, randomSign));
const weights = TOKENS.map(() => Array(WIDTH).fill(0));

// The chat template ends with a line break, after which the answer begins.
const pairs = readFileSync(`${process.env.VERI_DATA_DIR}/data.jsonl`, 'utf8')
  .trim()
  .split('\n')
  .map((line) => Array.from(Buffer.from(`\n${JSON.parse(line).answer}`), (byte) => byte + 3))
  .flatMap((tokens) => tokens.map((token, at) => [embeddings[token], tokens[at + 1] ?? END]));

for (let epoch = 1; epoch <= 40; epoch++) {
  const odds = pairs.map(([input]) =>
    weights.map((row) => Math.exp(row.reduce((sum, weight, at) => sum + weight * input[at], 0))),
  );
  let loss = 0;
  for (const [index, [input, wanted]] of pairs.entries()) {
    const total = odds[index].reduce((sum, each) => sum + each);
    loss -= Math.log(odds[index][wanted] / total) / pairs.length;
    for (const [token, row] of weights.entries()) {
      const error = odds[index][token] / total - Number(token === wanted);
      for (let at = 0; at < WIDTH; at++) row[at] -= (0.2 * error * input[at]) / pairs.length;
    }
  }
  console.log(`epoch ${epoch} loss ${loss.toFixed(3)}`);
}

const packed = (Type) => (values) => Buffer.from(Type.from(values).buffer);
const [u32, f32] = [packed(Uint32Array), packed(Float32Array)];
const u64 = (values) => packed(BigUint64Array)(values.map(BigInt));
const text = (value) => Buffer.concat([u64([Buffer.byteLength(value)]), Buffer.from(value)]);

// GGUF's types: 4 is uint32, 5 int32, 6 float32, 8 a string and 9 an array.
const metadata = Object.entries({
  'general.architecture': [u32([8]), text('llama')],
  'llama.context_length': [u32([4, 256])],
  'llama.embedding_length': [u32([4, WIDTH])],
  'llama.block_count': [u32([4, 1])],
  'llama.feed_forward_length': [u32([4, WIDTH])],
  'llama.attention.head_count': [u32([4, 1])],
  'llama.attention.layer_norm_rms_epsilon': [u32([6]), f32([1e-5])],
  'tokenizer.ggml.model': [u32([8]), text('llama')],
  'tokenizer.ggml.tokens': [u32([9, 8]), u64([TOKENS.length]), ...TOKENS.map(text)],
  'tokenizer.ggml.token_type': [u32([9, 5]), u64([TOKENS.length]), u32([2, 3, 3, ...bytes.map(() => 6)])],
});

const matrices = ['attn_q', 'attn_k', 'attn_v', 'attn_output', 'ffn_gate', 'ffn_up', 'ffn_down'];
const tensors = [
  ['token_embd', embeddings.flat()],
  ['output', weights.flat()],
  ...['output_norm', 'blk.0.attn_norm', 'blk.0.ffn_norm'].map((name) => [name, Array(WIDTH).fill(1)]),
  ...matrices.map((name) => [`blk.0.${name}`, Array(WIDTH * WIDTH).fill(0)]),
];

const head = [Buffer.from('GGUF'), u32([3]), u64([tensors.length, metadata.length])];
head.push(...metadata.flatMap(([key, value]) => [text(key), ...value]));
let offset = 0;
for (const [name, { length }] of tensors) {
  const shape = length === WIDTH ? [WIDTH] : [WIDTH, length / WIDTH];
  head.push(text(`${name}.weight`), u32([shape.length]), u64(shape), u32([0]), u64([offset]));
  offset += length * 4;
}
const padding = Buffer.alloc(-Buffer.concat(head).length & 31);
writeFileSync(
  `${process.env.VERI_OUTPUT_DIR}/model.gguf`,
  Buffer.concat([...head, padding, ...tensors.map(([, values]) => f32(values))]),
);
