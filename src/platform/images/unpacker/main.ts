import { entries } from 'tar';
import { Layer, TooLarge } from './layer.ts';

// Unpacks one layer from standard input. It runs in a sandbox that has nothing but the image's folder, to which the
// server copies this folder and `tar`. It prints the bytes that the layer took, or "too large".

const [root = '', mostBytes] = process.argv.slice(2);
process.umask(0);
const layer = new Layer(root, Number(mostBytes));
try {
  const input = process.stdin.iterator({ destroyOnReturn: false });
  // Layers hold files of zeros that shrink beyond any ratio. `Layer` limits their size.
  for await (const entry of entries(input, { strict: true, maxDecompressionRatio: Infinity })) {
    await layer.apply(entry);
  }
  // The server checks the digest once it has sent all, with whatever follows the archive's end.
  process.stdin.resume();
  console.log(layer.bytes);
} catch (error) {
  if (error instanceof TooLarge) console.log('too large');
  else console.error(error instanceof Error ? error.message : error);
  process.exit(1);
}
