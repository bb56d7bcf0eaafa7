import { type ReactNode, useId, useRef } from 'react';
import type { Preview } from '../../../../src/platform/environments/preview/wire.ts';

const TOKEN = /("(?:[^"\\]|\\.)*"|'[^']*'|#.*|^\s*\[.*\]\s*$)/;
const KINDS: Record<string, string> = { '"': 'text', "'": 'text', '#': 'comment', '[': 'table' };

interface Props {
  text: string;
  problem: Preview['problem'] | undefined;
  onChange(text: string): void;
}

/** A see-through text area over a copy of its text, which carries the colours, the line numbers and the error. */
export function TomlInput({ text, problem, onChange }: Props): ReactNode {
  const input = useRef<HTMLTextAreaElement>(null);
  const messageId = useId();
  const lines = text.split('\n').map((content, at) => ({ content, number: at + 1 }));

  function select(line: number): void {
    const start = lines.slice(0, line - 1).reduce((length, { content }) => length + content.length + 1, 0);
    input.current?.focus();
    input.current?.setSelectionRange(start, start + (lines[line - 1]?.content.length ?? 0));
  }

  return (
    <div className="card editor">
      <div className="sheet">
        <div aria-hidden="true">
          {lines.map(({ content, number }) => (
            <div key={number} data-line={number} className={number === problem?.line ? 'faulty' : undefined}>
              {coloured(content)}
            </div>
          ))}
        </div>
        <textarea
          ref={input}
          aria-label="environment.toml"
          aria-invalid={Boolean(problem)}
          aria-describedby={messageId}
          spellCheck={false}
          autoCapitalize="off"
          value={text}
          onChange={({ target }) => onChange(target.value)}
        />
      </div>
      <div id={messageId} role="status">
        {problem && (
          <div className="notice bad">
            <span>{problem.message}</span>
            {problem.line && (
              <button type="button" onClick={() => select(problem.line ?? 1)}>
                Line {problem.line}
              </button>
            )}
          </div>
        )}
      </div>
    </div>
  );
}

function coloured(line: string): ReactNode {
  // Splitting on a group leaves the matches at the odd places.
  const pieces = line.split(TOKEN).map((piece, place) => ({ piece, place }));
  return pieces.map(({ piece, place }) => (
    <span key={place} className={place % 2 ? `toml-${KINDS[piece.trim().charAt(0)]}` : undefined}>
      {piece}
    </span>
  ));
}
