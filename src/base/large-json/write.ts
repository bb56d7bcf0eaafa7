import type { JsonObject } from '../json.ts';
import { Divider, PIECE_SIZE, slicesOfText } from './pieces.ts';
import { letOthersRun } from './turns.ts';

/** Like `JSON.stringify`, but in pieces. */
export async function* writeInPieces(value: unknown): AsyncGenerator<string> {
  const divider = new Divider();
  let unsent = '';
  for (const text of divider.isLarge(value) ? textsOf(value, divider) : [JSON.stringify(value)]) {
    if (unsent.length >= PIECE_SIZE / 2) {
      yield unsent;
      unsent = '';
      await letOthersRun();
    }
    unsent += text;
  }
  yield unsent;
}

function* textsOf(large: unknown, divider: Divider): Generator<string> {
  if (typeof large === 'string') {
    yield '"';
    for (const slice of slicesOfText(large)) yield JSON.stringify(slice).slice(1, -1);
    return yield '"';
  }
  const isList = Array.isArray(large);
  yield isList ? '[' : '{';
  let comma = '';
  for (const piece of divider.piecesOf(large as JsonObject)) {
    if ('small' in piece) {
      const inner = JSON.stringify(piece.small).slice(1, -1);
      // Fields that are undefined leave nothing.
      if (inner === '') continue;
      yield comma + inner;
    } else {
      yield isList ? comma : `${comma}${JSON.stringify(piece.key)}:`;
      yield* textsOf(piece.large, divider);
    }
    comma = ',';
  }
  yield isList ? ']' : '}';
}
