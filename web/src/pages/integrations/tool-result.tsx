import type { ReactNode } from 'react';
import { Code } from '../../components/values.tsx';
import { bytes } from '../../format.ts';

/** How each format starts in base64. Apps put a picture under any name, and may state any type. */
const STARTS = { png: /^iVBORw0KGgo/, jpeg: /^\/9j\//, gif: /^R0lGOD/, webp: /^UklGR.{7}RUJQ/ };
const MIN_BASE64 = 32;

/** A tool's data as JSON, with each picture in it drawn in place of its base64. */
export function ToolResult({ data }: { data: unknown }): ReactNode {
  const pictures: string[] = [];
  function withoutPicture(_key: string, value: unknown): unknown {
    if (typeof value !== 'string' || value.length < MIN_BASE64) return value;
    const [format] = Object.entries(STARTS).find(([, start]) => start.test(value)) ?? [];
    if (!format || /[^A-Za-z\d+/=\s]/.test(value)) return value;
    const number = pictures.push(`data:image/${format};base64,${value}`);
    return `[Picture ${number}: image/${format}, ${bytes((value.length * 3) / 4)}]`;
  }
  const json = JSON.stringify(data, withoutPicture, 2);
  return (
    <div className="stack tool-result">
      {pictures.map((address, at) => (
        <img key={at} src={address} alt={`Number ${at + 1} in the result`} />
      ))}
      <Code value={json} />
    </div>
  );
}
