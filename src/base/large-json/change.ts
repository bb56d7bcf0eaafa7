import type { JsonObject } from '../json.ts';
import { assemble, type Container } from './assembly.ts';
import { Divider } from './pieces.ts';
import { letOthersRun } from './turns.ts';

/**
 * Applies `change` to a value a piece at a time. `change` must treat an item or field alike wherever it stands, as
 * scrubbing does, and return its argument if nothing changes. It gets small pieces; `changeText` gets long texts.
 */
export async function changeInPieces<Value>(
  value: Value,
  change: (small: unknown) => unknown,
  changeText: (long: string) => unknown = change,
): Promise<Value> {
  const divider = new Divider();

  async function changed(large: unknown): Promise<unknown> {
    if (typeof large === 'string') return changeText(large);
    const isList = Array.isArray(large);
    const pieces: Container[] = [];
    let isSame = true;
    for (const piece of divider.piecesOf(large as JsonObject)) {
      if ('small' in piece) {
        pieces.push(change(piece.small) as JsonObject);
        isSame &&= pieces.at(-1) === piece.small;
        await letOthersRun();
        continue;
      }
      // `change` sees the key without its large value, and may rename or drop the key.
      const [key] = isList ? [piece.key] : Object.keys(change({ [piece.key]: null }) as JsonObject);
      const part = await changed(piece.large);
      if (key !== undefined) pieces.push(isList ? [part] : { [key]: part });
      isSame &&= key === piece.key && part === piece.large;
    }
    return isSame ? large : assemble(pieces, isList);
  }
  return (divider.isLarge(value) ? await changed(value) : change(value)) as Value;
}
