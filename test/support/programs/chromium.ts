import { fromDebian } from '../program-cache.ts';

/** Chromium without its windows and toolbars, which cost more to draw than the pages do. */
export default function chromium() {
  return fromDebian('chromium-headless-shell');
}
