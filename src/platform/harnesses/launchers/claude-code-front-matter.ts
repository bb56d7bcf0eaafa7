const FRONT_MATTER = /^\s*---[ \t]*\r?\n(.*?)^---[ \t]*$/ms;
/** Every character at which some YAML parser starts a new line. */
const LINE_BREAK = /\r\n|[\n\r\u0085\u2028\u2029]/;

/**
 * Rewrites a Markdown file so that its front matter has only the keys that `keeps` accepts. It keeps a plain key with
 * its indented lines and drops all else, so no other YAML spelling of a key gets through.
 */
export function filterFrontMatter(text: string, keeps: (key: string) => boolean): string {
  const found = FRONT_MATTER.exec(text);
  const [whole = '', yaml = ''] = found?.index === 0 ? found : [];
  let isKept = false;
  const lines = yaml
    .trimEnd()
    .split(LINE_BREAK)
    .filter((line) => {
      if (line.startsWith('#')) return false;
      if (/^(?!- )[^ \t]/.test(line))
        isKept = keeps(/^[\w-]+(?=:(\s|$))/.exec(line)?.[0] ?? line.slice(0, 30));
      return isKept;
    });
  // With front matter of our own in first place, nothing in the body can be taken for it.
  return ['---', 'metadata: {}', ...lines, '---', text.slice(whole.length).trimStart()].join('\n');
}
