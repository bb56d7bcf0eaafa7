/** A stretch of a request. Only an instruction says which tool is wanted; the rest is that tool's input. */
export interface Passage {
  text: string;
  role: 'instruction' | 'free text' | 'quotation';
}

const QUOTATION = /("[^"]*"|“[^”]*”|`[^`]*`|(?<![\p{L}\p{N}])['‘].+?['’](?![\p{L}\p{N}]))/u;

/** Values and turns of speech whose shape says what they are, and the words that they stand for. */
const VALUES: [RegExp, string][] = [
  [/https?:\/\/(?:www\.)?github\.com\/[^\s/]+\/[^\s/]+\/pull\/\S+/gi, 'pull request on github'],
  [/https?:\/\/(?:www\.)?github\.com\/[^\s/]+\/[^\s/]+\/issues\/\S+/gi, 'issue on github'],
  [/https?:\/\/(?:[\w-]+\.)?(github|notion|linear|slack)\.(?:com|so|app)\S*/gi, 'on $1'],
  [/https?:\/\/\S+|\bwww\.\S+/gi, 'url'],
  [/(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+/g, 'recipient'],
  [/\blet (?!me\b)(.{1,40}?) know\b( (?:on|in|via|by) \S+)?(?: that)?/gi, 'tell $1$2 saying'],
  [/\b(?:without|(?:do )?not|don['’]t) send(?:ing)?\b/gi, 'as a draft'],
  [/\bget (?!me\b)(.{1,40}?) into\b/gi, 'add $1 to'],
  [/\bgive (?!me\b|access\b)(\S+(?: \S+)?) to\b/gi, 'assign $1 to'],
  [
    /\b(?:drop|give|shoot) (?!me\b)(.{1,30}?) (an? (?:quick )?(?:e-?mail|message|note|line|dm))\b/gi,
    'send $2 to $1',
  ],
  [/\bto-do/gi, 'todo'],
  [/(?<!\w)@[\w.-]+/g, 'someone'],
  [/(?<!\w)#[a-z][\w-]*/gi, 'channel'],
  [/(?<!\w):[a-z_+\d]+:(?!\w)|\p{Extended_Pictographic}/gu, ' emoji '],
  [/\b[A-Z]{2,6}-\d+\b/g, 'ticket'],
  [/\b1[:-]1\b|\b1[ -]on[ -]1\b/g, 'one on one'],
  [
    /(?<![\w./-])[\w./-]+\.(?:md|[jt]sx?|py|go|rs|rb|java|json|ya?ml|toml|txt|pdf|csv|png|jpe?g|xlsx|docx)\b/g,
    'file',
  ],
  [/(?<![\w/-])(?:feat|feature|fix|hotfix|bugfix|release|chore)\/[\w./-]+/g, 'branch'],
  [/(?<=\b(?:in|of|on|for|to|from|fork|star) )[a-z][\w-]+\/[a-z][\w.-]+(?![\w/])/gi, 'repo'],
  [/\b(?=[a-f]*\d)(?=\d*[a-f])[\da-f]{7,40}\b/g, 'sha'],
  [/\b\d[\d:.]*(?:\s?[ap]m|st|nd|rd|th)\b/gi, 'pm'],
];

/** Ways to begin that would pass for a question or a verb. */
const PREAMBLE =
  /\b(?:how (?:do|can|would|should) (?:i|we|you)|how to|(?:is there|what(?:'s| is)) (?:a|any|the) (?:\w+ )?way to|is it possible to|(?:what|which|is there a|find a) tool (?:to|can|do i use to|that)|do you mind|can(?:not|['’]t) (?:make|do)|make sure|have to|get (?=\w+ (?:added|merged|deleted)))/gi;

/** What follows one of these is a message, up to the end of the request. */
const MESSAGE_START = new RegExp(
  [
    /\b(?:saying|(?:that|which) (?:says|reads)|to say|stating|telling|asking|letting|explaining|thanking|announcing|because)\b/,
    /(?<=\b(?:with|and) (?:the |a )?(?:subject|title|body|text|description))\b/,
    /(?<=\b(?:tell|notify|inform|message|dm|ping|email|remind|announce|post|reply|respond|comment)\b.{0,40} )that (?=i\b|we\b|it\b|the\b|they\b|there\b|my\b|our\b|this\b)/,
    /(?<=\bremind \w+ )to\b/,
    /(?<=\S \S+ \S+): /,
  ]
    .map(({ source }) => source)
    .join('|'),
  'i',
);

/** A name runs to the next preposition: "a page called Plans in the wiki". */
const NAME = /\b((?:called|named|titled|entitled) .*?)(?= (?:in|on|under|to|for|from|with|at|and)\b|$)/i;

export function passagesOf(request: string): Passage[] {
  const passages: Passage[] = [];
  let isInMessage = false;
  const pieces = request.replace(/\s+/g, ' ').trim().split(QUOTATION);
  // With no words outside them, the quotation marks are around the whole request.
  const isAllQuoted = pieces.every((piece, at) => at % 2 === 1 || !/\p{L}/u.test(piece));

  for (const [at, piece] of pieces.entries()) {
    if (at % 2 === 1 && !isAllQuoted) {
      passages.push({ text: piece, role: 'quotation' });
      continue;
    }
    const text = VALUES.reduce((done, [value, words]) => done.replace(value, words), piece).replace(
      PREAMBLE,
      '',
    );
    const start: number = isInMessage ? 0 : text.search(MESSAGE_START);
    // A request cannot begin with its message.
    isInMessage = start > 0 || (start === 0 && at > 0);
    for (const [place, part] of (isInMessage ? text.slice(0, start) : text).split(NAME).entries()) {
      passages.push({ text: part, role: place % 2 === 1 ? 'free text' : 'instruction' });
    }
    if (isInMessage) passages.push({ text: text.slice(start), role: 'free text' });
  }
  return passages;
}
