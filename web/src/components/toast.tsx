import { type ReactNode, useEffect, useState } from 'react';
import type { Tone } from './values.tsx';

const GOOD_NEWS_MS = 4000;

interface Toast {
  text: string;
  tone: Tone;
}

let show: ((toast: Toast) => void) | undefined;

/** For an outcome that has no place of its own on the page. Anything but good news stays until it is dismissed. */
export function toast(text: string, tone: Tone = 'good'): void {
  show?.({ text, tone });
}

export function Toaster(): ReactNode {
  const [shown, setShown] = useState<Toast>();
  useEffect(() => {
    show = setShown;
    const timer = shown?.tone === 'good' ? setTimeout(() => setShown(undefined), GOOD_NEWS_MS) : undefined;
    return () => clearTimeout(timer);
  }, [shown]);
  return (
    <div className="toast" role="status">
      {shown && (
        <div className={`notice ${shown.tone}`}>
          <span>{shown.text}</span>
          <button type="button" onClick={() => setShown(undefined)}>
            Dismiss
          </button>
        </div>
      )}
    </div>
  );
}
